// Node cannot name a file whose name is not UTF-8, such as one in GBK, by a string. As in Python, each high
// byte of such a name is kept as a lone surrogate here, which survives JSON and is a byte again on the disk.
import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { realPath } from "../real-path.ts";
import { statsAt } from "../stats.ts";

const SURROGATE_BASE = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/gu;

export function rawNamesIn(folder: string): string[] {
  const names = readdirSync(onDisk(folder));
  if (!names.some((name) => name.includes("\ufffd"))) return names;
  const charOf = (byte: number): number => (byte < 0x80 ? byte : SURROGATE_BASE + byte);
  return readdirSync(onDisk(folder), "buffer").map((name) =>
    isUtf8(name) ? name.toString() : String.fromCharCode(...Array.from(name, charOf)),
  );
}

/** What to hand to `node:fs`. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const parts = path
    .split(RAW_BYTE)
    .map((part, at) => (at % 2 ? Buffer.of(byteOf(part)) : Buffer.from(part)));
  return Buffer.concat(parts);
}

/** With such bytes in octal, as git shows them. A lone surrogate must reach neither a chat nor a model. */
export function readable(path: string): string {
  return path.replace(RAW_BYTE, (char) => `\\${byteOf(char).toString(8)}`);
}

/** Whether no part of it is a link, or spelled in another letter case. */
export function isReal(path: string): boolean {
  if (path.isWellFormed()) return realPath(path) === path;
  return !statsAt(onDisk(path))?.isSymbolicLink() && isReal(dirname(path));
}

function byteOf(char: string): number {
  return char.charCodeAt(0) - SURROGATE_BASE;
}
