import { truncateSync, writeFileSync } from "node:fs";

/** In place, because a renamed copy would lose hard links, the owner and extended attributes. */
export function overwrite(path: string | Buffer, before: Buffer, after: Buffer): void {
  const put = (bytes: Buffer): void => {
    writeFileSync(path, bytes, { flag: "r+" });
    truncateSync(path, bytes.length);
  };
  try {
    put(after);
  } catch (error) {
    // On a full disk the old blocks are still the file's, so the old bytes fit.
    put(before);
    throw error;
  }
}
