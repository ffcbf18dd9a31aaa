import { appendFileSync, existsSync, readFileSync, type Stats, statSync, truncateSync } from "node:fs";
import { applyEdit, type Edit, editBetween } from "../chat/edit.ts";
import { decodeUnicode, type UnicodeEncoding } from "../common/decode.ts";
import { codeOf, Failure, messageOf } from "../common/failure.ts";
import { type ChatFile, checkChatSize } from "./chat-file.ts";
import { recoveryCopyOf } from "./chat-state.ts";
import { realPath } from "./real-path.ts";
import { versionOf } from "./stats.ts";
import { strings } from "./strings.ts";

interface Stored {
  readonly text: string;
  readonly encoding: UnicodeEncoding;
  readonly bom: boolean;
  /** It ends in part of a character, as a write that was cut short leaves it. */
  readonly torn?: boolean;
  readonly version: string;
}

/** Another program has written the file under an editor's unsaved text. */
export class ReplacedOnDisk extends Failure {
  constructor(
    message: string,
    readonly path: string,
  ) {
    super(message);
  }
}

export function readChatText(path: string): string {
  return readNamed(path).text;
}

/** UTF-8 for a file that is gone. */
export function readChatEncoding(path: string): UnicodeEncoding {
  return existsSync(path) ? readNamed(path).encoding : "utf-8";
}

/** Empty for a file that is gone, or cannot be read as a chat. */
export function readChatTextOrEmpty(path: string): string {
  try {
    return readChatText(path);
  } catch (error) {
    if (error instanceof Failure) return "";
    throw error;
  }
}

/** Growth at the end is appended. Any other edit replaces the file atomically. */
export function diskChatFile(path: string): ChatFile {
  let stored: Stored;
  let report: (edit: Edit, own: boolean) => void;

  /** Undefined when someone else has edited the file, which is then reported. */
  function statsIfUnchanged(): Stats | undefined {
    const stats = statSync(path);
    if (versionOf(stats) === stored.version) return stats;
    const before = stored.text;
    stored = read(path);
    if (stored.text === before) return stats;
    report(editBetween(before, stored.text), false);
    return undefined;
  }

  async function write(edit: Edit): Promise<"applied" | "stale"> {
    const stats = statsIfUnchanged();
    if (!stats) return "stale";
    const planned = stored;
    const text = applyEdit(planned.text, edit);
    const isUnchanged = (): boolean => statsIfUnchanged() !== undefined && stored.text === planned.text;
    const written =
      edit.from === planned.text.length && !planned.torn
        ? append(path, encode(edit.insert, planned.encoding), stats.size)
        : await (await import("./rewrite.ts")).rewrite(
            realPath(path),
            encode(planned.bom ? `\ufeff${text}` : text, planned.encoding),
            stats,
            isUnchanged,
          );
    if (!written) return "stale";
    stored = { ...planned, text, torn: false, version: versionOf(written) };
    report(edit, true);
    return "applied";
  }

  return {
    path,
    writesThrough: true,
    open(onEdit): string {
      report = onEdit;
      stored = readNamed(path);
      return stored.text;
    },
    apply: (edit) => write(edit).catch((error: unknown) => Promise.reject(named(path, error))),
    look(): void {
      try {
        statsIfUnchanged();
      } catch (error) {
        throw named(path, error);
      }
    },
    save: async () => {},
    close: () => {},
  };
}

/** Plans anew when someone else edits first. */
export async function editOnDisk(path: string, plan: (text: string) => Edit): Promise<void> {
  const file = diskChatFile(path);
  let text = file.open((edit) => (text = applyEdit(text, edit)));
  while ((await file.apply(plan(text))) === "stale");
  file.close();
}

/** Whole or not at all: a full disk takes part of it, and half a call or a note would be misread. */
function append(path: string, bytes: Buffer, sizeBefore: number): Stats {
  try {
    appendFileSync(path, bytes);
    return statSync(path);
  } catch (error) {
    if (statSync(path).size > sizeBefore) truncateSync(path, sizeBefore);
    throw error;
  }
}

function read(path: string): Stored {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Failure(strings.chatNotFile(path));
  checkChatSize(path, stats.size);
  const decoded = decode(readFileSync(path));
  // UTF-16 with no byte order mark passes as UTF-8 full of zeros, and adding to it would mix the two.
  if (decoded.text.slice(0, 2).includes("\0")) throw notUnicode(path);
  return { ...decoded, version: versionOf(stats) };
}

function decode(bytes: Buffer): Omit<Stored, "version"> {
  try {
    return decodeUnicode(bytes);
  } catch {
    return { ...decodeUnicode(bytes, { stream: true }), torn: true };
  }
}

function notUnicode(path: string): Failure {
  const copy = recoveryCopyOf(path);
  return new Failure(strings.chatNotUnicode(path) + (existsSync(copy) ? strings.hasRecoveryCopy(copy) : ""));
}

function encode(text: string, encoding: UnicodeEncoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const bytes = Buffer.from(text, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

function readNamed(path: string): Stored {
  try {
    return read(path);
  } catch (error) {
    throw named(path, error);
  }
}

function named(path: string, error: unknown): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  if (code === "ENOENT") return new Failure(strings.chatGone(path));
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return notUnicode(path);
  if (code === "ENOSPC" || code === "EDQUOT") return new Failure(strings.diskFull(path));
  return new Failure(strings.cannotUse(path, messageOf(error)));
}
