import { codeOf, Failure, messageOf } from "../../common/failure.ts";
import { diskChatFile } from "../../storage/disk-file.ts";
import { isLocked, lockChat } from "../../storage/lock.ts";
import { strings as storageStrings } from "../../storage/strings.ts";
import { strings } from "./strings.ts";
import { recoverChat } from "./unsaved.ts";

export function refuseIfRunning(path: string): void {
  if (isLocked(path)) throw new Failure(strings.isRunning(path));
}

/** Does something to a chat on disk that is whole, and that no run can start on meanwhile. */
export async function withChatLock<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  refuseIfRunning(path);
  // A chat that is too damaged for this can still be deleted. Its journal stays with it.
  await recoverChat(diskChatFile(path), () => {}).catch(() => {});
  const unlock = lockChat(path);
  try {
    return await action();
  } catch (error) {
    throw codeOf(error) ? new Failure(storageStrings.cannotUse(path, messageOf(error))) : error;
  } finally {
    unlock();
  }
}
