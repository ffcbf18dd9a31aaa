import type { Grant, Opening } from "./effect.ts";
import type { findingTexts } from "./strings.ts";
import type { Row } from "./table.ts";

/** The key of the words that explain a finding. */
export type Why = keyof typeof findingTexts;

/** `list` sees only names and sizes. `any` is for a program or tool that may do either. */
export type Access = "list" | "read" | "write" | "any";

export function mayWrite(access: Access): boolean {
  return access === "write" || access === "any";
}

export interface PathTarget {
  readonly kind: "path";
  readonly access: Access;
  /** Absolute, with its links still in it. */
  readonly named: string;
  readonly real: string;
}

export interface CommandTarget {
  readonly kind: "command";
  readonly words: readonly string[];
  /** The commands that run this one, such as `npx` or `sudo`. */
  readonly wrappers: readonly (readonly string[])[];
}

/** One thing that an effect does. The strictest verdict among an effect's findings is its verdict. */
export interface Finding {
  readonly row: Row;
  /** For people: the path, the command or the tool. */
  readonly subject: string;
  /** Says more than the row does. */
  readonly why?: Why;
  /** What the user's rules are matched against. */
  readonly target?: PathTarget | CommandTarget | { readonly kind: "tool"; readonly name: string };
  /** The real folders whose files a command reads without naming them. */
  readonly searchedFolders?: readonly string[];
  /** The remembered approval that answers it. */
  readonly grant?: Grant;
  /** What the sandbox must open for a command to do it. */
  readonly opening?: Opening;
  /** Only a rule can stop it: the user attached it, or it is a path of a command or MCP call that is judged by itself. */
  readonly rulesOnly?: boolean;
}
