import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withDefaultSkills } from "../../app/skills/selection.ts";
import { blockMarker } from "../../chat/markers.ts";
import { parseChat } from "../../chat/parse.ts";
import { isChatPath } from "../../chat/typing.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { usageError } from "./command.ts";
import { strings } from "./strings.ts";

/** Creates a chat that is missing. A slip of the hand must not turn a source file into one. */
export function ensureChat(path: string, roots: readonly string[], text = blockMarker("user")): void {
  const exists = existsSync(path);
  const acceptable =
    isChatPath(path) || (exists ? parseChat(readChatText(path)).blocks.length > 0 : /\.md$/i.test(path));
  if (!acceptable) throw usageError(strings.notAChat(path));
  if (exists) return;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withDefaultSkills(roots, text), { flag: "wx" });
  } catch (error) {
    throw new Failure(strings.cannotCreate(path, messageOf(error)));
  }
}
