import type { Access, Why } from "../../finding.ts";

/** What one program does with its arguments. */
export interface Behaviour {
  readonly class: "read-only" | "normal" | "dangerous" | "unresolved";
  readonly why?: Why;
  readonly paths?: readonly PathUse[];
  /**
   * It reads files that it does not name: always, if one of its paths is a folder, or if git would compare
   * its paths as plain files.
   */
  readonly scans?: "always" | "folders" | "non-repository";
  /** If one of these words names a folder, it reads all that lies below. */
  readonly searches?: readonly string[];
  /** No argument can change its class, so one may be unknown or a glob. */
  readonly safeWithAnyArgs?: boolean;
  readonly downloads?: boolean;
  /** The folder where git looks for its repository, and so for settings that can run programs. */
  readonly repository?: string;
  /** The command as rules see it, when that is not as it was written. */
  readonly words?: readonly string[];

  /** What it runs in turn: after changing to `folder` and making the `NAME=value` assignments. */
  readonly commands?: readonly (readonly string[])[];
  readonly scripts?: readonly string[];
  readonly assignments?: readonly string[];
  readonly folder?: string;
  /** Those changes last in the calling shell. */
  readonly sameShell?: boolean;
}

export interface PathUse {
  readonly word: string;
  readonly access: Access;
  /** It may be no path at all, or hold one, as in `--out=dist` or `HEAD:README.md`. */
  readonly guessed?: boolean;
  /** The entry itself is removed or replaced, which is a write to its folder. */
  readonly unlinks?: boolean;
}

/** Where a program may get code from, besides its arguments. */
export interface CodeSources {
  /** Standard input: unknown text from a pipe, or a here-document's. */
  readonly input?: string;
  /** An earlier part of the line fetched something. */
  readonly downloaded: boolean;
}

export type Program = (args: readonly string[], sources: CodeSources) => Behaviour;

export const READ_ONLY: Behaviour = { class: "read-only" };
export const NORMAL: Behaviour = { class: "normal" };
export const UNRESOLVED: Behaviour = { class: "unresolved" };

export function dangerous(why: Why): Behaviour {
  return { class: "dangerous", why };
}

export function pathUses(words: readonly string[], access: Access): PathUse[] {
  return words.map((word) => ({ word, access }));
}

export function guessedPaths(words: readonly string[], access: Access = "any"): PathUse[] {
  return words.map((word) => ({ word, access, guessed: true }));
}

/** The tables write a list as one string with spaces. */
export function splitNames(text = ""): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** A key may list several names that share its entry. */
export function byName<T>(table: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) =>
      splitNames(names).map((name) => [name, entry] as const),
    ),
  );
}
