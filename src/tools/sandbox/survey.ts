import type { Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToHost } from "node:timers/promises";
import { isChatPath } from "../../common/chat-path.ts";
import { globToRegex } from "../../policy/path-matching.ts";
import { PROTECTED_PATHS } from "../../policy/protected.ts";
import { SENSITIVE_FOLDER_NAMES, SENSITIVE_NAMES } from "../../policy/sensitive.ts";
import { lockPath } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { entriesOf, resolved } from "./files.ts";

interface Link {
  readonly path: string;
  readonly target: string;
}

/** What one folder holds that the sandbox cares about. */
export interface Listing {
  readonly path: string;
  /** Files that may be sensitive. */
  readonly maybeSensitive: readonly string[];
  readonly links: readonly Link[];
  readonly chats: readonly string[];
  readonly chatsWithLock: readonly string[];
  /** Entries such as `.git` and `.vscode`, which a protected path starts with. */
  readonly protectedNames: readonly string[];
  /** The user's own, but not readable as it stands. A command could change that. */
  readonly locked: boolean;
}

interface Folder {
  readonly path: string;
  /** Its change time when it was listed. Undefined if it could change again without that moving. */
  stamp?: number;
  listing?: Listing;
  children: readonly Folder[];
}

interface SurveyLimits {
  /** The most folders to look at, nearest first. */
  readonly budget: number;
  enters(folder: string): boolean;
}

export const SENSITIVE_NAME = new RegExp(`^(${SENSITIVE_NAMES.map(globToRegex).join("|")})$`, "i");
const PROTECTED_NAMES = new Set(PROTECTED_PATHS.map((path) => path.split("/")[0]));
const FOLDERS_PER_TURN = 1000;
const OWNER_CAN_LIST = 0o500;

const trees = new Map<string, Folder>();

/**
 * Lists the tree under `top` as it is now. Adding, removing or renaming an entry moves its folder's change
 * time, which no command can set, so after the first survey an unchanged folder costs one `lstat`.
 */
export async function survey(top: string, limits: SurveyLimits): Promise<Listing[]> {
  const tree = trees.get(top) ?? { path: top, children: [] };
  trees.set(top, tree);
  const queue = [tree];
  const listings: Listing[] = [];
  for (const folder of queue) {
    const stat = statsAt(folder.path);
    if (!stat?.isDirectory()) continue;
    if (!folder.listing || folder.stamp !== stat.ctimeMs) folder.listing = list(folder, stat);
    listings.push(folder.listing);
    for (const child of folder.children)
      if (queue.length < limits.budget && limits.enters(child.path)) queue.push(child);
    if (listings.length % FOLDERS_PER_TURN === 0) await yieldToHost();
  }
  return listings;
}

export async function surveyRoots(
  roots: readonly string[],
  enters: SurveyLimits["enters"] = () => true,
  budget = Infinity,
): Promise<Listing[]> {
  const listings = await Promise.all(roots.map((root) => survey(root, { budget, enters })));
  return listings.flat();
}

function list(folder: Folder, stat: Stats): Listing {
  // Clocks of file systems tick in steps: of a few milliseconds, or on old ones of up to two seconds.
  const tick = stat.ctimeMs % 1000 === 0 ? 2100 : 20;
  folder.stamp = Date.now() - stat.ctimeMs > tick ? stat.ctimeMs : undefined;
  const locked = stat.uid === process.getuid?.() && (stat.mode & OWNER_CAN_LIST) !== OWNER_CAN_LIST;
  const inSensitiveFolder = folder.path
    .toLowerCase()
    .split("/")
    .some((name) => SENSITIVE_FOLDER_NAMES.includes(name));
  const known = new Map(folder.children.map((child) => [child.path, child]));
  const children: Folder[] = [];
  const maybeSensitive: string[] = [];
  const links: Link[] = [];
  const protectedNames: string[] = [];
  const chats: string[] = [];
  for (const entry of entriesOf(folder.path) ?? []) {
    const { name } = entry;
    if (PROTECTED_NAMES.has(name.toLowerCase()) || name.endsWith(".code-workspace"))
      protectedNames.push(name);
    if (entry.isDirectory()) {
      const path = join(folder.path, name);
      if (name !== ".git") children.push(known.get(path) ?? { path, children: [] });
    } else if (entry.isSymbolicLink()) {
      const path = join(folder.path, name);
      links.push({ path, target: resolved(path) });
    } else if (inSensitiveFolder || SENSITIVE_NAME.test(name)) maybeSensitive.push(join(folder.path, name));
    else if (isChatPath(name) && entry.isFile()) chats.push(join(folder.path, name));
  }
  folder.children = children;
  const chatsWithLock = chats.filter((chat) => statsAt(lockPath(chat)));
  return { path: folder.path, maybeSensitive, links, chats, chatsWithLock, protectedNames, locked };
}
