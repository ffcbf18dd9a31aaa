import { statsAt } from "../../storage/stats.ts";

/** Files are stamped by a clock that ticks in steps. On Windows ours does too. */
const EARLY_MS = 20;
const EARLY_IN_WHOLE_SECONDS_MS = 2100;
const LATE_MS = process.platform === "win32" ? 20 : 1;

/** When a call could write. */
export interface Period {
  readonly began: number;
  /** Absent while it runs. */
  ended?: number;
}

/** Whether the file was last written after `since`, at a time when none of these calls ran. */
export function isWrittenOutside(path: string, since: number, periods: readonly Period[]): boolean {
  const stats = statsAt(path);
  if (!stats || stats.isDirectory() || stats.ctimeMs <= since) return false;
  const isCovered = (time: number): boolean => {
    const early = time % 1000 === 0 ? EARLY_IN_WHOLE_SECONDS_MS : EARLY_MS;
    return periods.some(({ began, ended = Infinity }) => time >= began - early && time <= ended + LATE_MS);
  };
  // A file that is moved in keeps its old `mtime`, and an indexer's tag moves `ctime` alone.
  return !isCovered(stats.ctimeMs) && !isCovered(stats.mtimeMs);
}
