import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "./chat-folders.ts";
import { dataFolder } from "./folders.ts";
import { readIfPresent } from "./private-files.ts";
import { realPath } from "./real-path.ts";

const OWNER = "chat.txt";
export const DAY_MS = 86_400_000;

/** The chat as it was before its last rewrite. */
export function recoveryCopyOf(chatPath: string): string {
  return join(stateFolder(realPath(chatPath)), "previous.md");
}

/** A state folder is named by a hash, so this is how it is known later whether its chat is gone. */
export function recordStateOwner(realChatPath: string): void {
  const folder = stateFolder(realChatPath);
  try {
    if (existsSync(folder)) writeFileSync(join(folder, OWNER), realChatPath, { mode: 0o600 });
  } catch {
    // A folder with no known owner is kept.
  }
}

/** True for one caller a day, who then tidies the data folder. A folder that is new needs none. */
export function claimUpkeep(stampName = "upkeep"): boolean {
  const stamp = join(dataFolder(), stampName);
  try {
    const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
    if (last !== undefined && Date.now() - last < DAY_MS) return false;
    writeFileSync(stamp, "", { mode: 0o600 });
    return last !== undefined;
  } catch {
    return false;
  }
}

export function ownerOfState(folder: string): string | undefined {
  return readIfPresent(join(folder, OWNER))?.toString() || undefined;
}
