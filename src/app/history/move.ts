import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { bodyOf, tidy } from "../../chat/body.ts";
import { editBetween } from "../../chat/edit.ts";
import { findLinks, linkTo } from "../../chat/links.ts";
import { formatNote, splitNotes } from "../../chat/notes.ts";
import { type Block, parseChat } from "../../chat/parse.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure } from "../../common/failure.ts";
import { sha256 } from "../../common/hash.ts";
import { isJsonObject } from "../../common/json.ts";
import { isInside, isWindowsDeviceName, relativeLink, resolveLink } from "../../common/paths.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { editOnDisk, readChatText, readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writeAtomically } from "../../storage/held-files.ts";
import { readRecord } from "../../storage/private-files.ts";
import { realPath } from "../../storage/real-path.ts";
import { renameSnapshots } from "../../storage/snapshots.ts";
import { THINKING_MAP, thinkingMap } from "../../storage/thinking-map.ts";
import { chatLinks } from "../branches/links.ts";
import { readChat } from "../chat-settings.ts";
import { fileOrFolderOf, isOwn, moveState } from "./chat-files.ts";
import { titleOf } from "./facts.ts";
import { findOwnChats } from "./find.ts";
import { strings } from "./strings.ts";
import { withChatLock } from "./with-lock.ts";

const LINKING_FIELDS = ["chat", "parent", "from", "branch"];

/** A target as one file spells it, and as that file must spell it after the move. */
type Repoint = (target: string) => string;

/** A free name in `folder`, made from the chat's title. */
export function suggestedPlace(path: string, folder: string): string {
  const words = titleOf(readChat(readChatText(path))).match(/[\p{L}\p{N}]+/gu) ?? ["chat"];
  const start = [...words.slice(0, 6).join("-").toLowerCase()].slice(0, 40).join("");
  const name = isWindowsDeviceName(start) ? `${start}-chat` : start;
  for (let count = 1; ; count++) {
    const place = join(folder, `${name}${count > 1 ? `-${count}` : ""}.chat.md`);
    if (!existsSync(place)) return place;
  }
}

/** Moves one of the product's own chats with its assets, so that its links hold. The original goes last. */
export async function moveChat(from: string, place: string): Promise<string> {
  const to = realPath(place);
  if (!isOwn(from)) throw new Failure(strings.notOwn(from));
  if (!isChatPath(to)) throw new Failure(strings.needsChatName(to));
  if (isInside(realPath(dataFolder()), to)) throw new Failure(strings.inDataFolder(to));
  if (existsSync(to)) throw new Failure(strings.placeTaken(to));
  const home = dirname(from);
  const moved = (path: string): string => {
    if (path === from) return to;
    const isBranch = dirname(path) === home && isChatPath(path);
    return isInside(home, path) && !isBranch ? join(dirname(to), relative(home, path)) : path;
  };
  const repointIn =
    (file: string): Repoint =>
    (target) => {
      const path = resolveLink(dirname(file), target);
      const stays = resolve(dirname(moved(file)), target) === moved(path);
      return stays || isAbsolute(target) || !existsSync(path)
        ? target
        : relativeLink(moved(file), moved(path));
    };
  const contentOf = (file: string): string | Buffer => {
    if (!isChatPath(file)) return readFileSync(file);
    const { head, blocks } = parseChat(readChatText(file));
    return head + blocks.map((block) => repointed(block, repointIn(file))).join("");
  };

  await withChatLock(from, async () => {
    const files = readdirSync(home, { recursive: true, encoding: "utf8" })
      .map((name) => join(home, name))
      .filter((file) => statSync(file).isFile() && moved(file) !== file && !file.endsWith(".chat.md.lock"));
    // A folder in the workspace may be a link to anywhere.
    const diverted = files.map(moved).find((file) => realPath(file) !== file);
    if (diverted) throw new Failure(strings.placeTaken(dirname(diverted)));
    const clashing = files.find((file) => clashes(file, moved(file)));
    if (clashing) throw new Failure(strings.placeTaken(moved(clashing)));
    for (const file of [...files.filter((file) => file !== from), from]) {
      mkdirSync(dirname(moved(file)), { recursive: true });
      if (file.endsWith(THINKING_MAP)) mergeThinking(file, dirname(moved(file)));
      // Whole or not at all, since a second try after a crash keeps what it finds.
      else if (!existsSync(moved(file))) writeAtomically(moved(file), contentOf(file));
      else if (file === from) throw new Failure(strings.placeTaken(to));
    }
    await moveState(from, to);
    rekeySnapshots(from, to, repointIn(from));
    await repointRelatives(from, to);
    rmSync(fileOrFolderOf(from), { recursive: true });
  });
  return to;
}

/** The block's text, with other targets in its links and notes. */
function repointed({ role, raw }: Block, repoint: Repoint): string {
  let text = "";
  let position = 0;
  for (const { target, kind, start, end, pivot } of role === "assistant" ? [] : findLinks(raw)) {
    const standsAlone =
      /\n!?$/.test(raw.slice(start - 2, start)) && /^[\r\n]?$/.test(raw.slice(end, end + 1));
    const next = role === "user" || standsAlone ? repoint(target) : target;
    if (next === target) continue;
    const label = raw.slice(start + 1, pivot - 1);
    text +=
      raw.slice(position, start) + (kind === "quoted" ? `Attached file at ${next}` : linkTo(next, label));
    position = end;
  }
  return repointedNotes(text + raw.slice(position), repoint);
}

function repointedNotes(text: string, repoint: Repoint): string {
  return text.replace(/^<!-- chatmd .*-->/gm, (line) => {
    const { note } = splitNotes(line);
    const changes = LINKING_FIELDS.flatMap((field) => {
      const target = note[field];
      return typeof target === "string" && repoint(target) !== target ? [[field, repoint(target)]] : [];
    });
    return changes.length > 0 ? formatNote({ ...note, ...Object.fromEntries(changes) }) : line;
  });
}

/** Its branches, wherever they now lie, and the chats that were handed off from it name it in their notes. */
async function repointRelatives(from: string, to: string): Promise<void> {
  const home = dirname(from);
  const candidates = [
    ...readdirSync(home).map((name) => join(home, name)),
    ...chatLinks(to, readChat(readChatText(to))).map(({ path }) => path),
    ...(await findOwnChats(basename(home))),
  ];
  for (const path of new Set(candidates.filter((each) => isChatPath(each) && each !== from))) {
    const repoint: Repoint = (target) =>
      resolve(dirname(path), target) !== from ? target : isAbsolute(target) ? to : relativeLink(path, to);
    const text = readChatTextOrEmpty(path);
    if (repointedNotes(text, repoint) === text) continue;
    // One that is running only loses its link.
    await withChatLock(path, () =>
      editOnDisk(path, (now) => editBetween(now, repointedNotes(now, repoint))),
    ).catch(() => {});
  }
}

/** An asset that is there already, as after a branch has moved, is not copied. So it must be the same. */
function clashes(file: string, place: string): boolean {
  if (!existsSync(place) || isChatPath(file) || file.endsWith(THINKING_MAP)) return false;
  return !statSync(place).isFile() || !readFileSync(place).equals(readFileSync(file));
}

function mergeThinking(file: string, folder: string): void {
  const source = readRecord(file);
  const map = thinkingMap(folder);
  const entries = isJsonObject(source) && isJsonObject(source.entries) ? Object.values(source.entries) : [];
  for (const { createdAt: _, ...entry } of entries.filter(isJsonObject)) map.add(entry);
  map.flush();
}

/** A snapshot is filed under its message's words and its link, and the move has changed both. */
function rekeySnapshots(from: string, to: string, repoint: Repoint): void {
  const hashes = (path: string): string[] =>
    readChat(readChatText(path)).blocks.map((block) => sha256(tidy(bodyOf(block).text)));
  const after = hashes(to);
  const renamed = new Map(hashes(from).map((hash, index) => [hash, after[index]]));
  renameSnapshots(stateFolder(to), (key) =>
    key
      .replace(/(?<=^[\da-f]{64} \d+ ).*/s, repoint)
      .replace(/[\da-f]{64}/, (hash) => renamed.get(hash) ?? hash),
  );
}
