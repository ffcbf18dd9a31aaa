import { statSync } from "node:fs";

/** Each write gives a file another `version`. Empty for a file that is gone. */
export function fileVersion(path: string): { version?: string; size?: number } {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return { version: `${ino} ${size} ${mtimeMs}`, size };
  } catch {
    return {};
  }
}
