import { dirname, join, relative } from "node:path";
import { statsAt } from "../../storage/stats.ts";
import { standIn } from "./files.ts";
import { git } from "./git.ts";
import type { Rule } from "./layout.ts";
import { checkoutOf, gitFolderOf } from "./repositories.ts";

const standIns = new Map<string, { readonly stamp: number | undefined; readonly path: string | undefined }>();

/** A tracked chat that runs is edited and read-only, which would stop each stash and rebase half way. */
export async function showAsStaged(chats: readonly string[], roots: readonly string[]): Promise<Rule[]> {
  const rules = [...new Set(chats)].map(async (chat): Promise<Rule[]> => {
    const checkout = statsAt(chat)?.isFile() && checkoutOf(dirname(chat));
    if (!checkout) return [];
    const stamp = statsAt(join(gitFolderOf(checkout), "index"))?.ctimeMs;
    const last = standIns.get(chat);
    if (!last || last.stamp !== stamp || (last.path && !statsAt(last.path))) {
      const content = (await stagedContents(checkout, [chat], roots)).get(chat);
      standIns.set(chat, { stamp, path: content && standIn(content) });
    }
    const path = standIns.get(chat)?.path;
    return path ? [{ kind: "protect", path: chat, standIn: path }] : [];
  });
  return (await Promise.all(rules)).flat();
}

/** By path, for those of `files` that git tracks. */
export async function stagedContents(
  checkout: string,
  files: readonly string[],
  roots: readonly string[],
): Promise<Map<string, Buffer>> {
  const asked = files.filter((file) => !file.includes("\n"));
  const names = asked.map((file) => `:0:${relative(checkout, file)}\n`).join("");
  let answer = await git(["-C", checkout, "cat-file", "--batch"], roots, names);
  const contents = new Map<string, Buffer>();
  for (const file of asked) {
    const start = answer.indexOf("\n") + 1;
    const size = /^\w+ \w+ (\d+)\n/.exec(answer.toString("latin1", 0, start))?.[1];
    if (size !== undefined) contents.set(file, answer.subarray(start, start + Number(size)));
    answer = answer.subarray(size === undefined ? start : start + Number(size) + 1);
  }
  return contents;
}
