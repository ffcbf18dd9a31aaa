import { onDisk } from "../../storage/checkpoints/raw-names.ts";
import type { Change, Version } from "../../storage/checkpoints/versions.ts";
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
  const stats = statsAt(onDisk(path));
  if (!stats || stats.isDirectory() || stats.ctimeMs <= since) return false;
  const isCovered = (time: number): boolean =>
    periods.some(({ began, ended = Infinity }) => !isBefore(time, began) && time <= ended + LATE_MS);
  // A file that is moved in keeps its old `mtime`, and an indexer's tag moves `ctime` alone.
  return !isCovered(stats.ctimeMs) && !isCovered(stats.mtimeMs);
}

/** The change's `after`, if that file existed before a call `began`. A copy that keeps its times looks the same. */
export function movedInVersion({ path, before, after }: Change, began: number): Version | undefined {
  const stats = statsAt(onDisk(path));
  if (!stats || after.kind !== "file") return undefined;
  if (before.kind === "file" && before.hash === after.hash) return undefined;
  // A disk that keeps no time of birth gives 0. A file that was edited in place has an old one anyway.
  const wasBorn = before.kind !== "file" && stats.birthtimeMs > 0 && isBefore(stats.birthtimeMs, began);
  return wasBorn || isBefore(stats.mtimeMs, began) ? after : undefined;
}

function isBefore(fileTime: number, time: number): boolean {
  return fileTime < time - (fileTime % 1000 === 0 ? EARLY_IN_WHOLE_SECONDS_MS : EARLY_MS);
}
