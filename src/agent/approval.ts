import type { Decision } from "../policy/effect.ts";
import type { Preview } from "../tools/tool.ts";

export interface ApprovalRequest {
  /** The chat that asks, for a host where several may. */
  readonly chatPath?: string;
  /** The exact command, or the tool and its file. */
  readonly summary: string;
  readonly preview?: Preview;
  /** With the rule that asked. Offer "always" only when it has a grant. */
  readonly decision: Decision;
}

export type Approval =
  { readonly answer: "once" | "always" } | { readonly answer: "deny"; readonly reason?: string };

/** Must settle soon after `signal` aborts. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<Approval>;
