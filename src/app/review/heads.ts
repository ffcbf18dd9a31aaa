import { join } from "node:path";
import { isInside } from "../../common/paths.ts";
import { shellWord } from "../../common/shell-word.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { startsRepository } from "../../storage/checkpoints/ignore-rules.ts";
import type { Heads, Span } from "../../storage/checkpoints/ledger.ts";
import type { Snapshot } from "../../storage/checkpoints/snapshot.ts";
import { smallFile } from "../../tools/sandbox/files.ts";
import { gitFolderOf } from "../../tools/sandbox/repositories.ts";
import { strings } from "./strings.ts";

const BRANCHES = "refs/heads/";
/** A command can write anything there. Where refs are kept in a table, it always names `.invalid`. */
const HEAD = /^(?:ref: (refs\/heads\/[^\s.-]\S{0,250})|([0-9a-f]{40,64}))\s*$/;

/** The tops of the checkouts that hold these paths, and of those in the snapshot. */
export function checkoutsOf(paths: readonly string[], snapshot: Snapshot): string[] {
  const nested = Object.keys(snapshot).filter((path) => startsRepository(snapshot[path]?.rules ?? ""));
  return [...paths.flatMap((path) => checkoutOf(path) ?? []), ...nested];
}

export function headsOf(tops: readonly string[]): Heads {
  return Object.fromEntries(tops.map((top) => [top, headOf(top)]).filter(([, head]) => head));
}

export function earliestHeads(records: readonly { readonly heads?: Heads }[]): Heads {
  return Object.assign({}, ...records.map(({ heads }) => heads).reverse());
}

/** For each checkout that these spans bear on, and that has gone to another branch or commit since. */
export function switchWarnings(spans: readonly Span[], roots: readonly string[]): string[] {
  const places = [...roots, ...spans.flatMap(({ changes }) => changes.map(({ path }) => path))];
  return Object.entries(earliestHeads(spans)).flatMap(([top, then]) => {
    const now = headOf(top);
    if (!now || now === then || !places.some((path) => isInside(top, path))) return [];
    const git = roots.every((root) => checkoutOf(root) === top) ? "git" : `git -C ${shellWord(top)}`;
    const target = `${then.startsWith(BRANCHES) ? "" : "--detach "}${shellWord(nameOf(then))}`;
    return strings.switched(textOf(then), textOf(now), `${git} switch ${target}`);
  });
}

function headOf(top: string): string | undefined {
  const [, branch, commit] = HEAD.exec(smallFile(join(gitFolderOf(top), "HEAD"))?.toString() ?? "") ?? [];
  return branch ?? commit;
}

function nameOf(head: string): string {
  return head.startsWith(BRANCHES) ? head.slice(BRANCHES.length) : head.slice(0, 12);
}

function textOf(head: string): string {
  return strings[head.startsWith(BRANCHES) ? "branch" : "commit"](nameOf(head));
}
