import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withDefaultSkills } from "../../app/skills/selection.ts";
import { blockMarker } from "../../chat/markers.ts";
import { parseChat } from "../../chat/parse.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { forgetCheckpoints } from "../../storage/checkpoints/ledger.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { realPath } from "../../storage/real-path.ts";
import { strings as storageStrings } from "../../storage/strings.ts";
import { onlyFile, WrongUsage } from "./command.ts";
import { strings } from "./strings.ts";

/** A slip of the hand must not turn a source file into a chat. */
export function refuseUnlessChat(path: string): void {
  const acceptable =
    isChatPath(path) ||
    (existsSync(path) ? parseChat(readChatText(path)).blocks.length > 0 : /\.md$/i.test(path));
  if (!acceptable) throw new WrongUsage(strings.notAChat(path));
}

/** Creates a chat that is missing, and tells whether it did. */
export function ensureChat(path: string, roots: readonly string[], text = blockMarker("user")): boolean {
  refuseUnlessChat(path);
  if (existsSync(path)) return false;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withDefaultSkills(roots, text), { flag: "wx" });
    forgetCheckpoints(stateFolder(realPath(path)));
    return true;
  } catch (error) {
    throw new Failure(strings.cannotCreate(path, messageOf(error)));
  }
}

/** The real path of the one file named. */
export function existingChat(positionals: readonly string[]): string {
  const path = onlyFile(positionals);
  if (!existsSync(path)) throw new Failure(storageStrings.chatGone(path));
  return realPath(path);
}
