import type { PolicyContext } from "../context.ts";
import type { Behaviour } from "./programs/behaviour.ts";
import { UNKNOWN } from "./word.ts";

/** One simple command, redirection or assignment, wherever in the line it stands. */
export interface Part extends Behaviour {
  readonly words: readonly string[];
  /** `syntax` is the shell's own doing, which no `run:` rule names. */
  readonly kind: "program" | "redirection" | "syntax";
  readonly wrappers: readonly (readonly string[])[];
  readonly cwd: string;
}

/** What all the shells of one command line share. */
export interface Line {
  readonly context: PolicyContext;
  readonly parts: Part[];
  /** What is left of the work that one line may cost. */
  budget: number;
  downloaded: boolean;
  /** For shell code that a command was given as text. Passed here, since an import would make a cycle. */
  walkScript(source: string, scope: Scope): void;
}

/** The state of one shell, as far as the text shows it. */
export interface Scope {
  readonly line: Line;
  readonly variables: Map<string, string>;
  cwd: string;
  /** A `cd` may or may not have happened, so `cwd` is only the likelier folder. */
  cwdUnsure: boolean;
  /** Standard input: `UNKNOWN` from a pipe, or a here-document's text. */
  readonly input?: string;
  readonly wrappers: readonly (readonly string[])[];
  /** The function that is being defined. */
  readonly defining?: string;
}

export function spendBudget(scope: Scope, cost: number): void {
  scope.line.budget -= cost;
  if (scope.line.budget < 0) throw new RangeError("The command line is too complex to follow.");
}

export function addPart(
  scope: Scope,
  kind: Part["kind"],
  words: readonly string[],
  behaviour: Behaviour,
): void {
  // Judging a path takes far longer than reading its text.
  const paths = [{ word: "" }, ...(behaviour.paths ?? [])];
  for (const { word } of paths)
    spendBudget(scope, 100 + 4 * (scope.cwd.length + Math.min(word.length, 1000)));
  for (const word of words) spendBudget(scope, word.length);
  const { line, cwd, cwdUnsure, wrappers } = scope;
  const row = cwdUnsure && behaviour.class === "read-only" ? "normal" : behaviour.class;
  line.parts.push({ ...behaviour, class: row, kind, words, cwd, wrappers });
}

/** A subshell: nothing that it changes comes back. */
export function fork(scope: Scope, changes: Partial<Scope> = {}): Scope {
  spendBudget(scope, scope.variables.size);
  return { ...scope, variables: new Map(scope.variables), ...changes };
}

/** Another shell process, which sees only exported variables. By custom, those are the upper-case ones. */
export function newShell(scope: Scope): Scope {
  const exported = [...scope.variables].filter(([name]) => /[A-Z]/.test(name));
  return fork(scope, { variables: new Map(exported), input: UNKNOWN });
}

/** Walks code that may not run. Afterwards, whatever it changed is unknown. */
export function walkConditionally(scope: Scope, walk: (branch: Scope) => void): void {
  const branch = fork(scope);
  walk(branch);
  for (const [name, value] of branch.variables) {
    if (scope.variables.get(name) !== value) scope.variables.set(name, UNKNOWN);
  }
  scope.cwdUnsure = branch.cwdUnsure || branch.cwd !== scope.cwd;
  scope.cwd = branch.cwd;
}
