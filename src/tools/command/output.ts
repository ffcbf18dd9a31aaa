import { randomBytes } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pruneLogs } from "../prune.ts";
import { RESULT_LIMIT_BYTES } from "../tool.ts";

/** The rest of a result is for its status and notes. */
const SHOWN_BYTES = RESULT_LIMIT_BYTES - 5000;
/** Errors and summaries come last, so the end gets the larger share. */
const HEAD_SHARE = 1 / 3;
const SHOWN_BINARY_BYTES = 1500;
const LOG_MEGABYTES = 10;
const LOG_BYTES = LOG_MEGABYTES * 1_000_000;

interface Output {
  add(text: string): void;
  /** All of it if it fits in a result, or else its start and end. Call it once, last. */
  close(): string;
}

/** Takes any amount of text in flat memory. What outgrows a result also goes to a log in `folder`. */
export function createOutput(folder: string): Output {
  let head = "";
  let tail = "";
  let bytes = 0;
  let log: Log | undefined;
  return {
    add(text): void {
      bytes += Buffer.byteLength(text);
      if (bytes > SHOWN_BYTES && !log) {
        log = openLog(folder);
        log.write(head);
      }
      log?.write(text);
      if (head.length < SHOWN_BYTES) head += text;
      tail = tail.length > 2 * SHOWN_BYTES ? tail.slice(-SHOWN_BYTES) + text : tail + text;
    },
    close(): string {
      const logAdvice = log?.close() ?? "";
      const binary = looksBinary(head);
      const room = binary ? SHOWN_BINARY_BYTES : SHOWN_BYTES;
      if (bytes <= room) return head;
      const start = firstBytes(head, Math.floor(room * HEAD_SHARE));
      const end = lastBytes(tail, room - Buffer.byteLength(start));
      const cut = bytes - Buffer.byteLength(start + end);
      const advice = binary ? "This is binary data, or not UTF-8: try file, xxd or iconv." : logAdvice;
      return `${start.trimEnd()}\n[${cut.toLocaleString("en")} bytes cut. ${advice}]\n${end}`;
    },
  };
}

function looksBinary(text: string): boolean {
  return text.split("\ufffd").length > text.length / 10;
}

/** Ends at a line's end when one is near, and never inside a character. */
function firstBytes(text: string, count: number): string {
  const part = Buffer.from(text)
    .toString("utf8", 0, count)
    .replace(/\ufffd$/, "");
  const lineEnd = part.lastIndexOf("\n") + 1;
  return lineEnd > part.length * 0.9 ? part.slice(0, lineEnd) : part;
}

function lastBytes(text: string, count: number): string {
  const part = Buffer.from(text)
    .subarray(-count)
    .toString()
    .replace(/^\ufffd+/, "");
  const lineStart = part.indexOf("\n") + 1;
  return lineStart < part.length * 0.1 ? part.slice(lineStart) : part;
}

interface Log {
  write(text: string): void;
  /** Says how to get at what was cut. */
  close(): string;
}

function openLog(folder: string): Log {
  const path = join(folder, `output-${randomBytes(4).toString("hex")}.log`);
  const filter = "To see the rest, filter the output or redirect it to a file.";
  let state: "whole" | "full" | "failed" = "whole";
  let file: number | undefined;
  let size = 0;
  return {
    write(text): void {
      if (state !== "whole") return;
      if (size >= LOG_BYTES) state = "full";
      else
        try {
          // Exclusive, since commands can put links in this folder.
          file ??= openSync(path, "wx", 0o600);
          size += writeSync(file, text);
        } catch {
          state = "failed";
        }
    },
    close(): string {
      if (file !== undefined) closeSync(file);
      void pruneLogs(folder);
      if (state === "whole") return `Read or search the whole output in ${path}`;
      return state === "full" ? `The first ${LOG_MEGABYTES} MB are in ${path}. ${filter}` : filter;
    },
  };
}
