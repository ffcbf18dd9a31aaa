import { statsAt } from "../../storage/checkpoints/versions.ts";

/** Files are stamped by a clock that ticks in steps. On Windows ours does too. */
const EARLY_MS = 20;
const EARLY_IN_WHOLE_SECONDS_MS = 2100;
const LATE_MS = process.platform === "win32" ? 20 : 1;

/** When a run's calls could write. What was written at any other time is somebody else's work. */
export class Activity {
  private readonly periods: { from: number; to: number }[] = [];

  /** Returns what ends the period. */
  begin(): () => void {
    const period = { from: Date.now(), to: Infinity };
    this.periods.push(period);
    return () => {
      period.to = Date.now();
    };
  }

  /** A file that is moved in keeps its old `mtime`, and an indexer's tag moves `ctime` alone. */
  isEditedByOthers(path: string, since: number): boolean {
    const stats = statsAt(path);
    if (!stats || stats.isDirectory()) return false;
    return stats.ctimeMs > since && !this.covers(stats.ctimeMs) && !this.covers(stats.mtimeMs);
  }

  private covers(time: number): boolean {
    const early = time % 1000 === 0 ? EARLY_IN_WHOLE_SECONDS_MS : EARLY_MS;
    return this.periods.some(({ from, to }) => time >= from - early && time <= to + LATE_MS);
  }
}
