import { statSync } from "node:fs";
import { versionOf } from "../../../storage/stats.ts";

/** Empty for a file that is gone. */
export function fileVersion(path: string): { version?: string; size?: number } {
  try {
    const stats = statSync(path);
    return { version: versionOf(stats), size: stats.size };
  } catch {
    return {};
  }
}
