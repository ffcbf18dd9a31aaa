import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { codeOf } from "../common/failure.ts";

const HELD_CODES = new Set<unknown>(["EPERM", "EACCES", "EBUSY"]);
const WAITS_MS = [10, 50, 200, 500, 1000];

/** Windows refuses to replace a file while a reader, such as a virus scanner or another window, has it open. */
export function mayBeHeld(error: unknown): boolean {
  return HELD_CODES.has(codeOf(error));
}

/** Tries again while the file is held. On any platform, since WSL and network shares show Windows disks too. */
export async function whenFree<T>(replace: () => T): Promise<T> {
  for (const waitMs of WAITS_MS) {
    try {
      return replace();
    } catch (error) {
      if (!mayBeHeld(error)) throw error;
      await sleep(waitMs);
    }
  }
  return replace();
}

/** Blocks the process while it waits, so it waits only on Windows. */
export function whenFreeSync<T>(replace: () => T): T {
  for (const waitMs of process.platform === "win32" ? WAITS_MS : []) {
    try {
      return replace();
    } catch (error) {
      if (!mayBeHeld(error)) throw error;
      sleepSync(waitMs);
    }
  }
  return replace();
}

export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function writeAtomically(
  path: string,
  data: string | Buffer,
  options?: writeFileAtomic.Options,
): void {
  whenFreeSync(() => writeFileAtomic.sync(path, data, options));
}
