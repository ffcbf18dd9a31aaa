import { relative } from "node:path";
import { git } from "./git.ts";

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
