import { appendFileSync, readFileSync, type Stats, statSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { applyEdit, type Edit, editBetween } from "../chat/edit.ts";
import { decodeUnicode, type UnicodeEncoding } from "../common/decode.ts";
import { codeOf, Failure, messageOf } from "../common/failure.ts";
import { type ChatFile, checkChatSize } from "./chat-file.ts";
import { strings } from "./strings.ts";

interface Stored {
  readonly text: string;
  readonly encoding: UnicodeEncoding;
  readonly bom: boolean;
  readonly version: string;
}

export function readChatText(path: string): string {
  return naming(path, () => read(path).text);
}

/** Growth at the end is appended. Any other edit replaces the file atomically. */
export function diskChatFile(path: string): ChatFile {
  let stored: Stored;
  let report: (edit: Edit, own: boolean) => void;

  function write(edit: Edit): "applied" | "stale" {
    if (versionOf(statSync(path)) !== stored.version) {
      const before = stored.text;
      stored = read(path);
      if (stored.text !== before) {
        report(editBetween(before, stored.text), false);
        return "stale";
      }
    }
    const text = applyEdit(stored.text, edit);
    if (edit.from === stored.text.length) appendFileSync(path, encode(edit.insert, stored.encoding));
    else writeFileAtomic.sync(path, encode(stored.bom ? `\ufeff${text}` : text, stored.encoding));
    stored = { ...stored, text, version: versionOf(statSync(path)) };
    report(edit, true);
    return "applied";
  }

  return {
    path,
    writesThrough: true,
    open(onEdit): string {
      report = onEdit;
      stored = naming(path, () => read(path));
      return stored.text;
    },
    apply: async (edit) => naming(path, () => write(edit)),
    save: async () => {},
    close: () => {},
  };
}

function read(path: string): Stored {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Failure(strings.chatNotFile(path));
  checkChatSize(path, stats.size);
  const decoded = decodeUnicode(readFileSync(path));
  // UTF-16 with no byte order mark passes as UTF-8 full of zeros, and adding to it would mix the two.
  if (decoded.text.slice(0, 2).includes("\0")) throw new Failure(strings.chatNotUnicode(path));
  return { ...decoded, version: versionOf(stats) };
}

function versionOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

function encode(text: string, encoding: UnicodeEncoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const bytes = Buffer.from(text, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

function naming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    if (code === "ENOENT") throw new Failure(strings.chatGone(path));
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new Failure(strings.chatNotUnicode(path));
    throw new Failure(strings.cannotUse(path, messageOf(error)));
  }
}
