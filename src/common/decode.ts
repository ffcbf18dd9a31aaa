import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

export type UnicodeEncoding = "utf-8" | "utf-16le" | "utf-16be";

/** Reads UTF-8, or the UTF-16 that a byte order mark names. Throws a TypeError on other bytes. */
export function decodeUnicode(
  bytes: Uint8Array,
  options?: { stream: boolean },
): { text: string; encoding: UnicodeEncoding; bom: boolean } {
  const marked = getBOMEncoding(bytes);
  const encoding = marked ?? "utf-8";
  return {
    text: new TextDecoder(encoding, { fatal: true }).decode(bytes, options),
    encoding,
    bom: marked !== null,
  };
}
