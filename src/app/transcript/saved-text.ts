import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { type Edit, editBetween } from "../../chat/edit.ts";
import { checkChatSize } from "../../storage/chat-file.ts";
import { readChatText } from "../../storage/disk-file.ts";

/** In characters. A run writes at the end of a chat, or just above the messages that wait there. */
const TAIL = 16_384;
/** So much of the file's start, and of its tail's, must be as it was for all between to count as unchanged. */
const SAMPLE = 1024;

/** A text in plain UTF-8, split so that a change to its tail copies nothing else. */
interface Parts {
  readonly opening: Buffer;
  readonly body: string;
  readonly tail: string;
}

interface Seen {
  readonly text: string;
  readonly stats: Stats;
  readonly parts?: Parts;
  readonly read: "whole" | "tail";
}

/** Reads a chat from disk repeatedly, skipping what has not changed. */
export class SavedText {
  private seen: Seen | undefined;

  constructor(private readonly path: string) {}

  /** While it is `growing`, only its tail is read, which gives the `edit`. The first read after that reads it all. */
  read(growing: boolean): { text: string; edit?: Edit } {
    const { seen } = this;
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (seen && stats && (growing || seen.read === "whole")) {
      const { ino, size, ctimeMs } = seen.stats;
      if (stats.ino === ino && stats.size === size && stats.ctimeMs === ctimeMs) return { text: seen.text };
      const grown = growing && stats.size > size && this.readTail(seen, stats);
      if (grown) return grown;
    }
    const text = readChatText(this.path);
    const isPlain = Buffer.byteLength(text) === stats?.size;
    const parts = isPlain
      ? split(Buffer.from(text.slice(0, SAMPLE)).subarray(0, SAMPLE), "", text)
      : undefined;
    this.seen = stats && { text, stats, parts, read: "whole" };
    return { text };
  }

  private readTail({ parts, stats: { size } }: Seen, stats: Stats): { text: string; edit: Edit } | undefined {
    if (!parts?.body) return undefined;
    checkChatSize(this.path, stats.size);
    const { opening, body, tail } = parts;
    const position = size - Buffer.byteLength(tail);
    const [start, bytes] = [Buffer.alloc(opening.length), Buffer.alloc(stats.size - position)];
    const descriptor = openSync(this.path, "r");
    try {
      readSync(descriptor, start, { position: 0 });
      if (readSync(descriptor, bytes, { position }) < bytes.length) return undefined;
    } finally {
      closeSync(descriptor);
    }
    if (!start.equals(opening) || !isUtf8(bytes)) return undefined;
    const fresh = bytes.toString();
    const { from, to, insert } = editBetween(tail, fresh);
    if (from < SAMPLE) return undefined;
    this.seen = { text: body + fresh, stats, parts: split(opening, body, fresh), read: "tail" };
    return { text: this.seen.text, edit: { from: body.length + from, to: body.length + to, insert } };
  }
}

function split(opening: Buffer, body: string, rest: string): Parts {
  const cut = Math.max(0, rest.length - TAIL);
  const start = /[\udc00-\udfff]/.test(rest.charAt(cut)) ? cut - 1 : cut;
  return { opening, body: body + rest.slice(0, start), tail: rest.slice(start) };
}
