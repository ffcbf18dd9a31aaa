import { tmpdir } from "node:os";
import { join } from "node:path";
import { timeStampedName } from "./chat-folders.ts";
import { dataFolder } from "./folders.ts";
import { writePrivateFile } from "./private-files.ts";

/** Keeps text that has no place in its chat any more, and returns where, if any disk has room for it. */
export function rescueText(text: string): string | undefined {
  const name = `${timeStampedName()}.md`;
  return [join(dataFolder(), "recovered", name), join(tmpdir(), `chatmd-recovered-${name}`)].find((path) => {
    try {
      writePrivateFile(path, text);
      return true;
    } catch {
      return false;
    }
  });
}
