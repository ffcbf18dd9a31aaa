import type { PolicyContext } from "./context.ts";
import { decide } from "./decide.ts";
import type { Decision } from "./effect.ts";
import { changedInstall } from "./shell/changed-installs.ts";
import { commandFindings } from "./shell/findings.ts";
import { partsOf } from "./shell/walk.ts";
import { type Row, severityOf } from "./table.ts";

interface Explanation extends Pick<Decision, "verdict" | "rule" | "reason"> {
  /** The most severe row among the line's parts. The preset and the rules do not change it. */
  readonly class: Row;
}

/** What would happen to a command, and why. It runs nothing. */
export async function explainCommand(
  command: string,
  cwd: string,
  context: PolicyContext,
): Promise<Explanation> {
  const effect = { kind: "run", command, cwd } as const;
  const { verdict, rule, reason } = await decide(effect, context);
  const parts = partsOf(command, cwd, context);
  const findings = commandFindings(effect, parts, await context.sandboxed(), context);
  const changed = await changedInstall(effect, parts, context);
  if (changed) findings.push(changed.finding);
  const rows = findings.map(({ row }) => row).sort((a, b) => severityOf(b) - severityOf(a));
  return { class: rows[0] ?? "read-only", verdict, rule, reason };
}
