import type { PolicyContext } from "./context.ts";
import { decide } from "./decide.ts";
import type { Decision } from "./effect.ts";
import { gravityOf, type Row } from "./table.ts";

interface Explanation extends Pick<Decision, "verdict" | "rule" | "reason"> {
  /** The gravest row among the command's parts. The preset and the rules do not change it. */
  readonly class: Row;
}

/** What would happen to a command, and why. It runs nothing. */
export async function explainCommand(
  command: string,
  cwd: string,
  context: PolicyContext,
): Promise<Explanation> {
  const effect = { kind: "run", command, cwd } as const;
  const { examineCommand } = await import("./shell/findings.ts");
  const { findings } = await examineCommand(effect, context);
  const gravest = findings.reduce<Row>(
    (worst, { row }) => (gravityOf(row) > gravityOf(worst) ? row : worst),
    "read-only",
  );
  const { verdict, rule, reason } = await decide(effect, context);
  return { class: gravest, verdict, rule, reason };
}
