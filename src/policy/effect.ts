/** Something that a call or an attachment is about to do. Paths are absolute, as named. */
export type Effect =
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "write"; readonly path: string }
  /** A link in a user block. */
  | { readonly kind: "attach"; readonly path: string }
  | {
      readonly kind: "run";
      readonly command: string;
      readonly cwd: string;
      readonly network?: boolean;
      readonly leaveSandbox?: boolean;
    }
  | { readonly kind: "mcp"; readonly server: string; readonly tool: string; readonly readOnly: boolean }
  /** A tool that another VS Code extension offers, with every path that its arguments name. */
  | { readonly kind: "bridged"; readonly tool: string; readonly paths: readonly string[] };

export type Verdict = "allow" | "ask" | "deny";

export interface Decision {
  readonly verdict: Verdict;
  /** Short and stable, for the chat's audit note: `review:write`, `deny run:git clean`. */
  readonly rule: string;
  /** One sentence for people. */
  readonly reason: string;
  /** For `ask`: the lasting approval that may be offered. Absent when each time must be asked. */
  readonly grant?: Grant;
}

export interface Grant {
  /** What is stored, and later handed back to the policy. */
  readonly id: string;
  /** What it allows, for people. */
  readonly label: string;
}
