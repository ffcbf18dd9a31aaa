import { dirname, join, relative } from "node:path";
import { statsAt } from "../../storage/stats.ts";
import { smallFile, standIn } from "./files.ts";
import { git } from "./git.ts";
import type { Rule } from "./layout.ts";
import { checkoutOf, gitFolderOf } from "./repositories.ts";

/**
 * Hides sensitive files in a way that git takes for no change. What git has staged, `git show` gives away in
 * any case, so a tracked file shows that content and never its local edits.
 */
export async function hideFromGit(files: readonly string[], roots: readonly string[]): Promise<Rule[]> {
  const checkouts = new Map<string | undefined, string[]>();
  for (const file of files) {
    const checkout = checkoutOf(dirname(file));
    const group = checkouts.get(checkout) ?? [];
    group.push(file);
    checkouts.set(checkout, group);
  }
  const groups = [...checkouts].map(([checkout, files]) =>
    checkout ? rulesIn(checkout, files, roots) : files.map(hidden),
  );
  return (await Promise.all(groups)).flat();
}

function hidden(path: string): Rule {
  return { kind: "hideFile", path };
}

const rulesCache = new Map<string, { readonly stamp: string; readonly rules: readonly Rule[] }>();

async function rulesIn(
  checkout: string,
  files: readonly string[],
  roots: readonly string[],
): Promise<readonly Rule[]> {
  const stamp = [join(gitFolderOf(checkout), "index"), ...files]
    .map((path) => `${path}:${statsAt(path)?.ctimeMs}`)
    .join();
  const last = rulesCache.get(checkout);
  const intact = (rule: Rule): boolean =>
    rule.kind !== "hideFile" || !rule.standIn || !!statsAt(rule.standIn);
  if (last?.stamp === stamp && last.rules.every(intact)) return last.rules;
  const staged = await stagedContents(checkout, files, roots);
  const rules = files.flatMap((path): Rule[] => {
    const content = staged.get(path);
    if (!content) return [hidden(path)];
    if (sameLines(content, smallFile(path))) return [];
    return [
      { kind: "hideFile", path, standIn: standIn(content, ((statsAt(path)?.mode ?? 0) & 0o100) !== 0) },
    ];
  });
  rulesCache.set(checkout, { stamp, rules });
  return rules;
}

function sameLines(staged: Buffer, onDisk: Buffer | undefined): boolean {
  return staged.toString("latin1").replaceAll("\r", "") === onDisk?.toString("latin1").replaceAll("\r", "");
}

async function stagedContents(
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
