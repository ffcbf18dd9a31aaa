import { recoverChat, withUnsaved } from "../../app/history/unsaved.ts";
import { Failure } from "../../common/failure.ts";
import { diskChatFile, readChatText } from "../../storage/disk-file.ts";
import { realPath } from "../../storage/real-path.ts";
import { tell } from "./terminal/output.ts";

/** With what a run has streamed but not saved. If that run is dead, the file gets it back too. */
export async function recoveredText(path: string): Promise<string> {
  await recoverChat(diskChatFile(path), (message) => tell(message, "warning")).catch((error: unknown) => {
    // A chat that cannot be written can still be read.
    if (!(error instanceof Failure)) throw error;
  });
  const saved = readChatText(path);
  return withUnsaved(realPath(path), saved);
}
