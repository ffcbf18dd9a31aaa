import { fstatSync } from "node:fs";
import { decodeUnicode } from "../../../common/decode.ts";
import { Failure } from "../../../common/failure.ts";
import { checkChatSize } from "../../../storage/chat-file.ts";
import { strings } from "../strings.ts";
import { tell } from "./output.ts";

export function hasTerminal(): boolean {
  // `process.stdin` is slow to set up, so a pipe or a file is ruled out first.
  return fstatSync(0).isCharacterDevice() && process.stderr.isTTY === true && process.stdin.isTTY === true;
}

/** For a run whose message came from elsewhere. The pipe is not read, since it may never close. */
export function warnIfPiped(): void {
  if (fstatSync(0).isFIFO()) tell(strings.inputNotRead, "warning");
}

export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    checkChatSize(strings.standardInput, size);
  }
  try {
    return decodeUnicode(Buffer.concat(chunks)).text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  } catch {
    throw new Failure(strings.inputNotText);
  }
}
