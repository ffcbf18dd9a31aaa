import type { PolicyContext } from "./context.ts";
import { decide } from "./decide.ts";
import type { Decision } from "./effect.ts";

export interface Explanation extends Omit<Decision, "grant"> {
  readonly class: string;
}

/** What would happen to a command, and why. It runs nothing. */
export async function explainCommand(
  command: string,
  cwd: string,
  context: PolicyContext,
): Promise<Explanation> {
  const { verdict, rule, reason } = await decide({ kind: "run", command, cwd }, context);
  return { class: "unresolved", verdict, rule, reason };
}
