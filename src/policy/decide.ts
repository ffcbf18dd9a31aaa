import type { PolicyContext } from "./context.ts";
import type { Decision, Effect } from "./effect.ts";

export async function decide(effect: Effect, context: PolicyContext): Promise<Decision> {
  return { verdict: "ask", rule: `${context.preset}:${effect.kind}`, reason: "Every effect is asked about." };
}
