import type { PolicyContext } from "../policy/context.ts";
import { decide } from "../policy/decide.ts";
import type { Decision, Effect, Grant } from "../policy/effect.ts";
import { jointGrant } from "../policy/grants.ts";
import type { PreparedCall } from "../tools/tool.ts";
import type { Approver } from "./approval.ts";

export interface Gate {
  readonly policy: PolicyContext;
  /** Absent when there is nobody to ask. */
  readonly approve?: Approver;
  remember(grant: Grant): void;
}

export interface Ruling {
  readonly allowed: boolean;
  /** The strictest of the effects' decisions. Absent when there are no effects. */
  readonly decision?: Decision;
  /** Who answered an `ask`. */
  readonly by?: "user" | "nobody";
  /** The user's own words for refusing. */
  readonly reason?: string;
}

/** The one way from an intended effect to a permitted one. */
export async function passGate(
  gate: Gate,
  intent: Pick<PreparedCall, "effects" | "summary" | "preview">,
  ...signals: AbortSignal[]
): Promise<Ruling> {
  const decisions = await decideAll(gate, intent.effects);
  const denied = decisions.find(({ verdict }) => verdict === "deny");
  if (denied) return { allowed: false, decision: denied };
  const asks = decisions.filter(({ verdict }) => verdict === "ask");
  // One that cannot be granted for good leads, so that "always" is never offered in vain.
  const grants = asks.flatMap(({ grant }) => grant ?? []);
  const decision = asks.find(({ grant }) => !grant) ?? (asks[0] && { ...asks[0], grant: jointGrant(grants) });
  // An edit both reads and writes, and the record should name the rule that let it write.
  if (!decision)
    return {
      allowed: true,
      decision: decisions[intent.effects.findIndex(({ kind }) => kind !== "read")] ?? decisions[0],
    };
  if (!gate.approve) return { allowed: false, decision, by: "nobody" };

  const signal = AbortSignal.any(signals);
  const approval = await gate.approve(
    { summary: intent.summary, preview: await intent.preview?.(), decision },
    signal,
  );
  signal.throwIfAborted();
  if (approval.answer === "deny") return { allowed: false, decision, by: "user", reason: approval.reason };
  if (approval.answer === "always" && decision.grant) gate.remember(decision.grant);
  return { allowed: true, decision, by: "user" };
}

export function decideAll({ policy }: Gate, effects: readonly Effect[]): Promise<Decision[]> {
  return Promise.all(effects.map((effect) => decide(effect, policy)));
}
