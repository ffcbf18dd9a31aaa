import type { LiveChat } from "../agent/live-chat.ts";
import { type Displacement, lockChat } from "../storage/lock.ts";

/** A run, or a change to a paused queue, that has a chat's lock. */
export interface LockHolder {
  /** Set for as long as it takes messages. Without it, it will soon let go. */
  live?: LiveChat;
  readonly ended: Promise<void>;
  release(): void;
}

/** Those of one engine, by the chat's real path. */
export type LockHolders = Map<string, LockHolder>;

export function takeLock(
  holders: LockHolders,
  path: string,
  onDisplaced?: (how: Displacement) => void,
): LockHolder {
  const unlock = lockChat(path, onDisplaced);
  let end = (): void => {};
  const holder: LockHolder = {
    ended: new Promise((resolve) => (end = resolve)),
    release(): void {
      unlock();
      holders.delete(path);
      end();
    },
  };
  holders.set(path, holder);
  return holder;
}
