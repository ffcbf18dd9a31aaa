import { readFileSync, statSync } from "node:fs";
import { decodeUnicode } from "../common/decode.ts";
import { Failure } from "../common/failure.ts";
import { strings } from "./strings.ts";

const LIMIT_KB = 256;

/** A file that a person wrote, such as a skill or a template. A `Failure` does not repeat the path. */
export function readSmallText(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > LIMIT_KB * 1024) throw new Failure(strings.notSmallFile(LIMIT_KB));
  const bytes = readFileSync(path);
  try {
    const { text } = decodeUnicode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // Told below, as for a binary file.
  }
  throw new Failure(strings.notUtf8);
}
