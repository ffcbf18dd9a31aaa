import { execFile } from "node:child_process";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { isChatPath } from "../../common/chat-path.ts";
import { codeOf, Failure } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { ownChatsFolder } from "../../storage/chat-folders.ts";
import { realPath } from "../../storage/real-path.ts";
import { ripgrepPath, searchFinished } from "../../tools/ripgrep.ts";
import { ownChatFolders } from "../own-chats.ts";
import { strings } from "./strings.ts";

/** A glob outranks the ignore files, so an ignored chat is found while an ignored folder is passed over. */
const CHATS = "--iglob=*.chat.md";
const STORED_TEXTS = "--glob=tool-result-*.{txt,md}";
const IN_WORKSPACE = ["--hidden", "--no-require-git", "--glob=!.git"];
const IN_DATA_FOLDER = ["--no-ignore", "--hidden"];
const MATCHING = ["--files-with-matches", "--text"];

/** Where chats are looked for: a workspace's roots, and folders of the product's own chats. */
interface Places {
  readonly roots: readonly string[];
  readonly own: readonly string[];
}

/** The real paths of the chats in the workspace, of those that the product started there, and in `moreOwn`. */
export function findChats(roots: readonly string[], moreOwn: readonly string[] = []): Promise<string[]> {
  const flags = ["--files", CHATS];
  // Thousands of folders with one file each are walked faster by one thread than by several.
  const ownFlags = [...flags, ...IN_DATA_FOLDER, "--max-depth=2", "--threads=1"];
  return union([
    ...[...ownChatFolders(roots), ...moreOwn].map((folder) => ripgrepFiles(folder, ownFlags)),
    ...roots.map((root) => ripgrepFiles(root, [...flags, ...IN_WORKSPACE])),
  ]);
}

/** Of every workspace. With `word`, only those that hold it. */
export function findOwnChats(word?: string): Promise<string[]> {
  const job = word === undefined ? ["--files"] : [...MATCHING, "--fixed-strings", `--regexp=${word}`];
  return ripgrepFiles(ownChatsFolder(), [...job, CHATS, ...IN_DATA_FOLDER, "--max-depth=3"]);
}

/** The chats that match in any letter case, and those that may own a stored result that does. */
export async function findMatchingChats(
  roots: readonly string[],
  moreOwn: readonly string[],
  assetsPath: string,
  pattern: string,
): Promise<string[]> {
  const own = [...ownChatFolders(roots), ...moreOwn];
  const job = [...MATCHING, "--ignore-case", `--regexp=${pattern}`, STORED_TEXTS];
  // The assets folder is often ignored, and may lie outside.
  const folders = assetsPath.match(/[^\\/]+/g)?.map((name) => `--glob=${name.replace(/[!*?[\]{}]/g, "?")}/`);
  const searched = [...roots, ...own];
  const outside = [...roots, ...own.map((folder) => join(folder, "chat"))]
    .map((folder) => resolve(folder, assetsPath))
    .filter((folder) => !searched.some((root) => isInside(root, folder)));
  const found = await union([
    searchAll({ roots, own }, [...job, CHATS, ...(folders ?? [])]),
    ...[...new Set(outside)].map((folder) => ripgrepFiles(folder, [...job, "--no-ignore", "--max-depth=1"])),
  ]);
  const results = found.filter((path) => !isChatPath(path));
  return [...new Set([...found.filter(isChatPath), ...(await ownersOf(results, { roots, own }))])];
}

/** The chats that may own these stored results: those in the same folder of the product's, else those that name one. */
async function ownersOf(results: readonly string[], places: Places): Promise<string[]> {
  const folders = places.own.map((folder) => realPath(folder) + sep);
  const owners: string[] = [];
  const names: string[] = [];
  for (const path of results) {
    const own = folders.find((folder) => path.startsWith(`${folder}chat-`));
    const beside = own ? chatsIn(path.slice(0, path.indexOf(sep, own.length))) : [];
    if (beside.length > 0) owners.push(...beside);
    else names.push(basename(path));
  }
  if (names.length === 0) return owners;
  const naming = [...MATCHING, "--fixed-strings", "--file=-", CHATS];
  return [...owners, ...(await searchAll(places, naming, names.join("\n")))];
}

/** As ripgrep does, it follows no link, and passes over what it cannot read. */
function chatsIn(folder: string): string[] {
  try {
    const entries = lstatSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
    return entries.flatMap((entry) =>
      entry.isFile() && isChatPath(entry.name) ? folder + sep + entry.name : [],
    );
  } catch {
    return [];
  }
}

function searchAll({ roots, own }: Places, flags: readonly string[], input?: string): Promise<string[]> {
  return union([
    ...own.map((folder) => ripgrepFiles(folder, [...flags, ...IN_DATA_FOLDER], input)),
    ...roots.map((root) => ripgrepFiles(root, [...flags, ...IN_WORKSPACE], input)),
  ]);
}

async function union(findings: readonly Promise<string[]>[]): Promise<string[]> {
  return [...new Set((await Promise.all(findings)).flat())];
}

async function ripgrepFiles(folder: string, flags: readonly string[], input?: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const cwd = realPath(folder);
  const options = { cwd, env: scrubEnvironment(process.env), maxBuffer: Infinity, windowsHide: true };
  const names = await new Promise<string>((resolve, reject) => {
    const child = execFile(
      ripgrepPath(),
      ["--no-config", "--null", ...flags, "."],
      options,
      (error, stdout) => {
        if (searchFinished(child)) resolve(stdout);
        else if (codeOf(error) === "ENOENT") reject(new Failure(strings.noRipgrep));
        else reject(new Failure(strings.ripgrepFailed(ripgrepPath(), `${error?.code ?? error?.signal}`)));
      },
    );
    if (input) child.stdin?.on("error", () => {}).end(input);
  });
  const base = cwd.endsWith(sep) ? cwd : cwd + sep;
  return names
    .split("\0")
    .slice(0, -1)
    .map((name) => base + name.slice("./".length));
}
