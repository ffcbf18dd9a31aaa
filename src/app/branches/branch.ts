import { cpSync, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LiveChat } from "../../agent/live-chat.ts";
import { appendBlock, withLineEnds } from "../../chat/blocks.ts";
import { applyEdit, type Edit } from "../../chat/edit.ts";
import { formatNote, type Note } from "../../chat/notes.ts";
import { blockStart, type Chat, parseChat, sliceChat } from "../../chat/parse.ts";
import { missingUserMarker, readHead, setPreambleValue } from "../../chat/preamble.ts";
import { codeOf, Failure, messageOf } from "../../common/failure.ts";
import { relativeLink } from "../../common/paths.ts";
import { isPreambleKey } from "../../config/preamble.ts";
import { entryNamed } from "../../config/selection.ts";
import type { Settings } from "../../config/settings.ts";
import type { ChatFile } from "../../storage/chat-file.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { forgetCheckpoints } from "../../storage/checkpoints/ledger.ts";
import { lockChat } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { copySnapshots } from "../../storage/snapshots.ts";
import { settingsOf } from "../chat-settings.ts";
import { type BranchPoint, keptBlocks, pointAtMessage } from "./point.ts";
import { strings } from "./strings.ts";

const BRANCH_NOTE = /(?:\r\n|\n|\r)<!-- chatmd branch=(?:"(?:[^"\\\r\n]|\\.)*"|\S+) -->/g;

/** Copies the chat up to a turn into a new file, and links the two. Returns that file's path. */
export async function branchChat(file: ChatFile, point: BranchPoint): Promise<string> {
  const [path = ""] = await createBranches(file, point, [(copy) => copy]);
  return path;
}

/**
 * One branch for each config, in order, that ends with the message at or above `point`. Its preamble takes the
 * write tools away, so it is run as any chat is, now or later.
 */
export function branchForModels(
  file: ChatFile,
  point: BranchPoint,
  configs: readonly string[],
  settings: Settings,
): Promise<string[]> {
  const names = configs.map((name) => entryNamed(settings, name).name);
  return createBranches(
    file,
    pointAtMessage(point),
    names.map((name) => (copy) => withConfig(name, copy)),
  );
}

async function createBranches(
  file: ChatFile,
  point: BranchPoint,
  variants: readonly ((copy: string) => string)[],
): Promise<string[]> {
  const source = realPath(file.path);
  const unlock = lockChat(source);
  const paths: string[] = [];
  try {
    const live = new LiveChat(file);
    await live.change((chat) => missingUserMarker(chat, isPreambleKey));
    const copy = copyOf(live.chat, point, basename(source));
    try {
      for (const variant of variants) paths.push(writeBranch(source, variant(copy)));
      const notes = paths.map((path) => ({ branch: basename(path) }));
      await live.change((chat) => addNotesEdit(chat, keptBlocks(chat, point), notes));
    } catch (error) {
      for (const path of paths) rmSync(path, { force: true });
      throw error;
    }
    await file.save();
    return paths;
  } finally {
    file.close();
    unlock();
  }
}

/** The source's other branches are not the copy's. */
function copyOf(chat: Chat, point: BranchPoint, sourceName: string): string {
  const above = sliceChat(chat, 0, blockStart(chat, keptBlocks(chat, point))).replace(BRANCH_NOTE, "");
  const kept = parseChat(above);
  const copy = applyEdit(above, addNotesEdit(kept, kept.blocks.length, [{ from: sourceName }]));
  return kept.blocks.at(-1)?.role === "user" ? copy : applyEdit(copy, appendBlock(parseChat(copy), "user"));
}

/** Adds notes to the last of the first `count` blocks. */
function addNotesEdit(chat: Chat, count: number, notes: readonly Note[]): Edit {
  const end = blockStart(chat, count - 1) + (chat.blocks[count - 1]?.raw.trimEnd().length ?? 0);
  return {
    from: end,
    to: end,
    insert: withLineEnds(chat, notes.map((note) => `\n${formatNote(note)}`).join("")),
  };
}

function withConfig(config: string, copy: string): string {
  const chat = parseChat(copy);
  const mode = settingsOf(chat).mode === "chat" ? "chat" : "plan";
  // These belong to the source's config: another endpoint would not know them.
  const stale = readHead(chat.head).entries.filter(({ key }) => key === "model" || key === "openaiApi");
  const lines = chat.head
    .split(/(?<=\n|\r(?!\n))/)
    .filter((_, index) => !stale.some(({ line }) => line === index + 1));
  return Object.entries({ mode, selectedConfig: config }).reduce(
    (text, [key, value]) => applyEdit(text, setPreambleValue(text, key, value)),
    lines.join("") + copy.slice(chat.head.length),
  );
}

/** In the same folder, so that the links to attachments and assets still hold. */
function writeBranch(source: string, text: string): string {
  const stem = source.replace(/(?:(?:\.branch\d+)?\.chat)?\.md$/i, "");
  for (let number = 1; ; number++) {
    const path = `${stem}.branch${number}.chat.md`;
    // Assets that had to go to the data folder can be read only by the chat that owns that folder.
    const [from = "", to = ""] = [source, path].map((chat) => join(stateFolder(chat), "assets"));
    try {
      const mode = (statSync(source).mode & 0o666) | 0o600;
      writeFileSync(
        path,
        text.replaceAll(relativeLink(source, from), () => relativeLink(path, to)),
        { flag: "wx", mode },
      );
    } catch (error) {
      if (codeOf(error) === "EEXIST") continue;
      throw new Failure(strings.cannotCreate(path, messageOf(error)));
    }
    forgetCheckpoints(stateFolder(path));
    copySnapshots(stateFolder(source), stateFolder(path));
    if (existsSync(from)) cpSync(from, to, { recursive: true });
    return path;
  }
}
