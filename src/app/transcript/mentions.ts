import { execFile } from "node:child_process";
import { join, posix } from "node:path";
import { displayPath } from "../../tools/builtin/paths.ts";
import { ripgrepPath } from "../../tools/ripgrep.ts";

const LISTING_LIMIT_BYTES = 20 * 2 ** 20;

/** A file or folder, spelled as the tools take it. A folder ends in a slash, and has no `path`. */
export interface Mention {
  readonly shown: string;
  readonly path?: string;
}

/** Every root's files that Git does not ignore, and their folders. `excluded` gives globs relative to a root. */
export async function listMentions(
  roots: readonly string[],
  excluded?: (root: string) => readonly string[],
): Promise<Mention[]> {
  const listings = roots.map((root) => filesIn(root, excluded?.(root)));
  const paths = new Set((await Promise.all(listings)).flat());
  const files = [...paths].map((path) => ({ shown: displayPath(roots, path), path }));
  const folders = new Set<string>();
  for (const { shown } of files)
    for (let end = shown.indexOf("/", 1); end > 0; end = shown.indexOf("/", end + 1))
      folders.add(shown.slice(0, end + 1));
  return [...files, ...[...folders].map((shown) => ({ shown }))];
}

/** The best fits first: by name, then by path, then by letters in order. */
export function matchMentions(all: readonly Mention[], query: string, limit: number): Mention[] {
  const wanted = query.toLowerCase();
  const ranked = all.flatMap((mention) => {
    const path = mention.shown.toLowerCase();
    const name = posix.basename(path);
    const fits = [name.startsWith(wanted), name.includes(wanted), path.includes(wanted)];
    const rank = [...fits, hasInOrder(path, wanted)].indexOf(true);
    return rank < 0 ? [] : { mention, rank };
  });
  ranked.sort((a, b) => a.rank - b.rank || a.mention.shown.length - b.mention.shown.length);
  return ranked.slice(0, limit).map(({ mention }) => mention);
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0;
  for (const letter of letters) {
    at = text.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** A listing that fails or is cut short still offers what it found. */
function filesIn(root: string, excluded: readonly string[] = []): Promise<string[]> {
  const flags = ["--files", "--null", "--no-config", "--hidden", "--no-require-git"];
  const anchored = excluded.map((glob) => glob.replace(/^(?:\.?\/)?/, "/"));
  const skipped = [".git", "cmdassets/", "*.chat.md.lock", ...anchored].map((name) => `--glob=!${name}`);
  const options = { cwd: root, maxBuffer: LISTING_LIMIT_BYTES, windowsHide: true };
  return new Promise((resolve) =>
    execFile(ripgrepPath(), [...flags, ...skipped], options, (error, listing) => {
      // One glob that ripgrep cannot parse makes it list nothing.
      if (error?.code === 2 && listing === "" && excluded.length > 0) return resolve(filesIn(root));
      const names = listing.split("\0").slice(0, -1);
      resolve(names.map((name) => join(root, name)));
    }),
  );
}
