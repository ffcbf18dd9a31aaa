import { foldersAbove } from "../../common/paths.ts";

/**
 * What a command may do with a real path and all that is under it. The rest of the disk is read-only. A `standIn`
 * is a file to be seen in its place, where the system can do that.
 */
export type Rule = Access & {
  /** Why it is hidden, for the model, unless it is simply a secret. */
  readonly cause?: string;
};

type Access =
  | { readonly kind: "write"; readonly path: string }
  /** Read-only inside a writable folder. */
  | { readonly kind: "protect"; readonly path: string; readonly standIn?: string }
  /** Readable inside a hidden folder. */
  | { readonly kind: "show"; readonly path: string }
  | { readonly kind: "hideFolder"; readonly path: string }
  | { readonly kind: "hideFile"; readonly path: string; readonly standIn?: string };

export interface Layout {
  /** Outermost first, so a later rule overrides an earlier one. */
  readonly rules: readonly Rule[];
  /** Folders that cannot be renamed, since that would carry a guarded path away from its rule. */
  readonly pinned: readonly string[];
  readonly home: string;
  readonly tempFolder: string;
  readonly cwd: string;
  /** `shared` is the private loopback that `joinLoopback` has already entered. */
  readonly network: "none" | "shared" | "host";
}

/** The command line that runs what follows it in the sandbox. */
export type Backend = (layout: Layout) => string[];

/** Orders the rules and drops those that change nothing. Of two on one path, the later one counts. */
export function arrange(wanted: readonly Rule[]): Pick<Layout, "rules" | "pinned"> {
  const kept = new Map<string, Rule>();
  const pinned = new Set<string>();
  for (const rule of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    const route = [rule.path, ...foldersAbove(rule.path)];
    const depth = route.findIndex((path) => kept.has(path));
    const outer = kept.get(route[depth] ?? "")?.kind;
    if (matters(rule, outer)) kept.set(rule.path, rule);
    if (outer === "write") for (const path of route.slice(0, depth)) pinned.add(path);
  }
  return { rules: [...kept.values()], pinned: [...pinned].filter((path) => !kept.has(path)) };
}

function matters(rule: Rule, outer: Rule["kind"] | undefined): boolean {
  const { kind } = rule;
  if (kind === "protect") return outer === "write";
  if (kind === "write" || kind === "show") return outer !== "write";
  return outer !== "hideFolder" || (kind === "hideFile" && rule.standIn !== undefined);
}

export function pathsOf({ rules }: Layout, ...kinds: readonly Rule["kind"][]): string[] {
  return rules.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);
}
