import { dirname, join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { foldersAbove, isInside } from "../../common/paths.ts";
import { entriesOf } from "./files.ts";
import { trackedIn } from "./git-index.ts";
import type { Rule } from "./layout.ts";

// Each hidden path takes a mount, as does each folder above it, and bubblewrap's time grows with their square.

/** So few are cheap, and leave their folders writable. */
const FEW = 200;
const MOST_MOUNTS = 1500;
const HIDDEN_PER_SHOWN = 50;

/** A folder that one mount can hide. */
interface Whole {
  readonly path: string;
  readonly hidden: readonly Rule[];
  /** All else that it holds, at any depth. */
  readonly tracked: readonly string[];
}

/**
 * Hides folders in place of their files where there are many, and refuses if too many remain. No folder that holds
 * an `open` path is hidden whole, since the rule for that path would bring its files back into view.
 */
export async function withFewMounts(
  rules: readonly Rule[],
  open: readonly string[],
  roots: readonly string[],
): Promise<readonly Rule[]> {
  const hidden = rules.filter(hidesAll);
  if (hidden.length <= FEW) return rules;
  const replaced = new Set<Rule>();
  const added: Rule[] = [];
  for (const whole of (await wholeFolders(hidden, open, roots)).sort((a, b) => saving(b) - saving(a))) {
    if (hidden.length - replaced.size + added.length <= FEW) break;
    for (const rule of whole.hidden) replaced.add(rule);
    added.push({ kind: "hideFolder", path: whole.path, cause: commonestCause(whole.hidden) });
    for (const path of whole.tracked) added.push({ kind: "show", path });
  }
  // The stand-in of a tracked file must come later.
  const fewer = [...added, ...rules.filter((rule) => !replaced.has(rule))];
  refuseIfTooMany(fewer);
  return fewer;
}

function hidesAll(rule: Rule): boolean {
  return rule.kind === "hideFolder" || (rule.kind === "hideFile" && !rule.standIn);
}

function saving({ hidden, tracked }: Whole): number {
  return hidden.length - tracked.length - 1;
}

/** The outermost folders that hold hidden paths and hardly anything else. */
async function wholeFolders(
  hidden: readonly Rule[],
  open: readonly string[],
  roots: readonly string[],
): Promise<Whole[]> {
  const byPath = new Map(hidden.map((rule) => [rule.path, rule]));
  const wholes = new Map<string, Whole>();
  for (const path of foldersOf(hidden).sort((a, b) => b.length - a.length)) {
    const entries = open.some((it) => isInside(path, it)) ? undefined : entriesOf(path);
    if (!entries) continue;
    const inIndex = await trackedIn(path, roots);
    const parts = entries.map((entry): Whole | undefined => {
      const child = join(path, entry.name);
      const rule = byPath.get(child);
      if (rule) return { path: child, hidden: [rule], tracked: [] };
      if (entry.isFile() && inIndex.has(child)) return { path: child, hidden: [], tracked: [child] };
      return wholes.get(child);
    });
    if (!parts.every((part) => part !== undefined)) continue;
    wholes.set(path, {
      path,
      hidden: parts.flatMap((part) => part.hidden),
      tracked: parts.flatMap((part) => part.tracked),
    });
  }
  const fitting = new Map(
    [...wholes].filter(
      ([, it]) => saving(it) > 0 && it.hidden.length >= it.tracked.length * HIDDEN_PER_SHOWN,
    ),
  );
  return [...fitting.values()].filter(({ path }) => !foldersAbove(path).some((above) => fitting.has(above)));
}

function foldersOf(rules: readonly Rule[]): string[] {
  const folders = new Set<string>();
  for (const { path } of rules)
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return [...folders];
}

function commonestCause(rules: readonly Rule[]): string {
  const counts = new Map<string, number>();
  for (const { cause = "the guard of sensitive files, such as .env and keys" } of rules)
    counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts].reduce((most, next) => (next[1] > most[1] ? next : most))[0];
}

function refuseIfTooMany(rules: readonly Rule[]): void {
  const mounts = rules.length + foldersOf(rules).length;
  if (mounts <= MOST_MOUNTS) return;
  const cause = commonestCause(rules);
  const example = rules.find((rule) => rule.cause === cause) ?? rules.findLast((rule) => !rule.cause);
  throw new Failure(
    `The command was not run: the sandbox can hide ${MOST_MOUNTS} scattered files and folders, and would need ${mounts}. The chief cause is ${cause}, as for ${example?.path}. Tell the user, who can gather such files in folders of their own, open a smaller folder, or narrow a rule that denies them.`,
  );
}
