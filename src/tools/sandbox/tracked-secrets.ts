import { dirname, join } from "node:path";
import { checkoutOf } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { smallFile, standIn } from "./files.ts";
import { trackedIn } from "./git-index.ts";
import type { Rule } from "./layout.ts";
import { gitFolderOf } from "./repositories.ts";
import { stagedContents } from "./staged-contents.ts";

/**
 * Hides sensitive files in a way that git takes for no change. What git has staged, `git show` gives away in
 * any case, so a tracked file shows that content and never its local edits. That holds in the hidden
 * `folders` too, where git would otherwise take it for deleted.
 */
export async function hideFromGit(
  files: readonly string[],
  folders: readonly string[],
  roots: readonly string[],
): Promise<Rule[]> {
  const inFolders = (await Promise.all(folders.map((folder) => trackedFilesIn(folder, roots)))).flat();
  const checkouts = new Map<string | undefined, string[]>();
  for (const file of new Set([...files, ...inFolders])) {
    const checkout = checkoutOf(dirname(file));
    const group = checkouts.get(checkout) ?? [];
    group.push(file);
    checkouts.set(checkout, group);
  }
  const groups = [...checkouts].map(([checkout, files]) =>
    checkout ? rulesIn(checkout, files, roots) : files.map(hidden),
  );
  const rules = (await Promise.all(groups)).flat();
  const unedited = inFolders.filter((file) => !rules.some(({ path }) => path === file));
  return [...rules, ...unedited.map((path): Rule => ({ kind: "show", path }))];
}

async function trackedFilesIn(folder: string, roots: readonly string[]): Promise<string[]> {
  const tracked = await trackedIn(dirname(folder), roots);
  return tracked.under(folder).filter((path) => !statsAt(path)?.isDirectory());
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
    // A build copies a tracked test key into its output, and must be able to replace the copy.
    if (!content) return [...staged.values()].some((key) => isCopyOf(key, path)) ? [] : [hidden(path)];
    if (sameLines(content, smallFile(path))) return [];
    return [
      { kind: "hideFile", path, standIn: standIn(content, ((statsAt(path)?.mode ?? 0) & 0o100) !== 0) },
    ];
  });
  rulesCache.set(checkout, { stamp, rules });
  return rules;
}

function isCopyOf(content: Buffer, path: string): boolean {
  return content.length > 0 && statsAt(path)?.size === content.length && sameLines(content, smallFile(path));
}

function sameLines(staged: Buffer, onDisk: Buffer | undefined): boolean {
  return staged.toString("latin1").replaceAll("\r", "") === onDisk?.toString("latin1").replaceAll("\r", "");
}
