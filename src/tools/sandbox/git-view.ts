import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { globToRegex } from "../../policy/path-matching.ts";
import { SENSITIVE_FOLDER_NAMES } from "../../policy/sensitive.ts";
import { statsAt } from "../../storage/stats.ts";
import type { Workspace } from "../workspace.ts";
import { resolved, resolvedOutside, smallFile, standIn } from "./files.ts";
import type { Rule } from "./layout.ts";
import { findProgram } from "./programs.ts";
import { checkoutOf, gitFolderOf, hooksIn } from "./repositories.ts";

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

/** An excludes file that keeps `git add -A` and `git stash -u` away from these files and the running chat. */
export async function excludesFile(
  hiddenFiles: readonly Rule[],
  workspace: Workspace,
): Promise<string | undefined> {
  const patterns = [...hiddenFiles.map(({ path }) => ignorePattern(path)), ...chatPatterns(workspace)];
  if (patterns.length === 0) return undefined;
  return standIn([await ownExcludes(workspace.roots), ...new Set(patterns), ""].join("\n"));
}

/** The chat changes with every step, so once committed it would stand in the way of each checkout and rebase. */
function chatPatterns({ chatPath, roots }: Workspace): string[] {
  const inProject = isInsideAny(roots.map(resolved), chatPath);
  return inProject ? [ignorePattern(chatPath), "*.chat.md.lock", "cmdassets/"] : [];
}

/** Makes git read `excludes` in place of the user's own file, without changing any config on disk. */
export function excludesVariables(
  env: Readonly<Record<string, string>>,
  excludes: string,
): Record<string, string> {
  const index = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "core.excludesFile",
    [`GIT_CONFIG_VALUE_${index}`]: excludes,
  };
}

function hidden(path: string): Rule {
  return { kind: "hideFile", path };
}

const IN_SENSITIVE_FOLDER = new RegExp(`/((${SENSITIVE_FOLDER_NAMES.map(globToRegex).join("|")})/.*)$`, "is");

/** The file serves every repository, also one made later, so a pattern cannot be anchored at a top. */
function ignorePattern(path: string): string {
  const tail = IN_SENSITIVE_FOLDER.exec(path)?.[1] ?? basename(path);
  return `**/${tail.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`;
}

const lastAnswers = new Map<string, { readonly stamp: string; readonly rules: readonly Rule[] }>();

async function rulesIn(
  checkout: string,
  files: readonly string[],
  roots: readonly string[],
): Promise<readonly Rule[]> {
  const stamp = [join(gitFolderOf(checkout), "index"), ...files]
    .map((path) => `${path}:${statsAt(path)?.ctimeMs}`)
    .join();
  const last = lastAnswers.get(checkout);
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
  lastAnswers.set(checkout, { stamp, rules });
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

const excludesSettings = new Map<string, Promise<Buffer>>();

export async function ownExcludes(roots: readonly string[]): Promise<string> {
  const home = homedir();
  const setting =
    excludesSettings.get(home) ?? git(["-C", "/", "config", "--path", "core.excludesFile"], roots, "");
  excludesSettings.set(home, setting);
  const path =
    (await setting).toString().trim() ||
    join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git/ignore");
  return smallFile(resolvedOutside(roots, path))?.toString() ?? "";
}

/** A folder of hooks outside `.git` counts though it is empty, since any command can fill it. */
export async function hasGitHooks(folder: string, roots: readonly string[]): Promise<boolean> {
  const hooks = (await git(["-C", folder, "rev-parse", "--git-path", "hooks"], roots, "")).toString().trim();
  if (hooks === "") return false;
  return !/(^|\/)\.git\/(.+\/)?hooks$/.test(hooks) || hooksIn(resolve(folder, hooks)).length > 0;
}

/** Empty when git fails. It runs outside the sandbox, so it may start nothing that a repository names. */
function git(args: readonly string[], roots: readonly string[], input: string): Promise<Buffer> {
  const program = findProgram("git", roots);
  if (!program) return Promise.resolve(Buffer.alloc(0));
  const env = { ...scrubEnvironment(process.env), GIT_ALLOW_PROTOCOL: "none" };
  const options = { env, encoding: "buffer", maxBuffer: 64_000_000, timeout: 10_000 } as const;
  return new Promise((settle) => {
    const child = execFile(program, ["-c", "core.fsmonitor=", ...args], options, (error, stdout) =>
      settle(error ? Buffer.alloc(0) : stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}
