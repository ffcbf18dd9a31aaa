import { join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isInsideAny } from "../../common/paths.ts";
import type { Install, InstallChange } from "../../policy/effect.ts";
import { readLedger, readOpenSpan } from "../../storage/checkpoints/ledger.ts";
import { getObject, unlessGone } from "../../storage/checkpoints/objects.ts";
import type { Change, Version } from "../../storage/checkpoints/versions.ts";
import { namesIn } from "../../storage/data-folder.ts";
import { dataFolder } from "../../storage/folders.ts";
import { stampOf, statsAt } from "../../storage/stats.ts";
import { type InstallPlaces, installFiles, textAt } from "../../tools/command/install-files.ts";
import { flushRecorders } from "./recorder.ts";

/** The files in which the agent, in any chat, has changed what these installs run or where they connect. */
export async function installChanges(
  installs: readonly Install[],
  redirected: readonly string[],
  places: InstallPlaces,
): Promise<InstallChange[]> {
  await flushRecorders();
  const files = installFiles(installs, places);
  const history = (await recordedChanges()).filter(({ path }) => files.has(path));
  return [...files].flatMap(([path, directivesOf]): InstallChange[] => {
    if (redirected.includes(path)) return [{ path }];
    const changes = history.filter((change) => change.path === path);
    // Nobody else works in the temp folder.
    const isTemporary = !isInsideAny(places.roots, path);
    if (changes.length === 0 && !isTemporary) return [];
    const versions = isTemporary ? [["", textAt(path)] as const] : changes.map(textsOf);
    const added = netAdditions(versions, directivesOf);
    const current = directivesOf(textAt(path)).filter((directive) => (added.get(directive) ?? 0) > 0);
    return current.length > 0 ? [{ path, digest: sha256(current.join("\n")) }] : [];
  });
}

/** What the agent removes and puts back, as with `git stash`, comes to nothing. */
function netAdditions(
  versions: readonly (readonly [before: string, after: string])[],
  directivesOf: (text: string) => string[],
): Map<string, number> {
  const counts = new Map<string, number>();
  const count = (text: string, step: number): void => {
    for (const directive of new Set(directivesOf(text)))
      counts.set(directive, (counts.get(directive) ?? 0) + step);
  };
  for (const [before, after] of versions) {
    count(before, -1);
    count(after, 1);
  }
  return counts;
}

function textsOf({ path, before, after }: Change): [before: string, after: string] {
  const textOf = (version: Version): string => {
    if (version.kind === "file") return unlessGone(() => getObject(version.hash).toString()) ?? "";
    // An ignored file has no copy, but it may still be as it was left.
    const stats = statsAt(path);
    return version.kind === "skipped" && stats && version.stamp === stampOf(stats) ? textAt(path) : "";
  };
  return [textOf(before), textOf(after)];
}

async function recordedChanges(): Promise<Change[]> {
  const top = join(dataFolder(), "state");
  return (await namesIn(top)).flatMap((name) => [
    ...readLedger(join(top, name)).spans.flatMap(({ changes }) => changes),
    ...readOpenSpan(join(top, name)).flatMap((entry) => ("changes" in entry ? entry.changes : [])),
  ]);
}
