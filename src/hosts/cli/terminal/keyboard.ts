import { fstatSync } from "node:fs";
import { decodeUnicode } from "../../../common/decode.ts";
import { Failure } from "../../../common/failure.ts";
import { visible } from "../../../common/visible.ts";
import { checkChatSize } from "../../../storage/chat-file.ts";
import { strings } from "../strings.ts";
import { flush, tell } from "./output.ts";

/** Lines that come closer together than this were pasted, or typed before the question was there. */
const BURST_MS = 30;
/** Outside raw mode, Linux drops the rest of a line that is longer. */
const LONGEST_LINE_BYTES = 4095;

interface Prompt {
  readonly signal?: AbortSignal;
  readonly initial?: string;
  readonly secret?: boolean;
  /** Earlier answers, the latest first, for the arrow keys. */
  readonly history?: string[];
  /** Ignore what was typed before the question showed. */
  readonly fresh?: boolean;
}

export function hasTerminal(): boolean {
  // `process.stdin` is slow to set up, so a pipe or a file is ruled out first.
  return fstatSync(0).isCharacterDevice() && process.stderr.isTTY === true && process.stdin.isTTY === true;
}

let typedListener: ((chunk: Buffer) => void) | undefined;

/** Hears the lines that are typed while no question is open. Returns what ends this. */
export function onTyped(listener: (input: string) => void): () => void {
  const chunks: Buffer[] = [];
  let burst: NodeJS.Timeout | undefined;
  const send = (): void => {
    clearTimeout(burst);
    // A long paste comes in pieces, which may end inside a character.
    const typed = Buffer.concat(chunks.splice(0));
    if (hasCutLine(typed)) tell(strings.lineCut, "warning");
    const lines = typed.toString().replaceAll("\r\n", "\n").trim();
    if (lines !== "") listener(lines);
  };
  const hear = (chunk: Buffer): void => {
    chunks.push(chunk);
    clearTimeout(burst);
    burst = setTimeout(send, BURST_MS);
  };
  typedListener = hear;
  process.stdin.on("data", hear).resume();
  return () => {
    typedListener = undefined;
    process.stdin.off("data", hear).pause();
    send();
  };
}

function hasCutLine(typed: Buffer): boolean {
  return typed
    .toString("latin1")
    .split("\n")
    .some(({ length }) => length === LONGEST_LINE_BYTES);
}

/** Undefined for Ctrl+C, Ctrl+D or an abort. Pasted lines come as one answer. */
export async function readLine(question: string, prompt: Prompt = {}): Promise<string | undefined> {
  if (typedListener) process.stdin.off("data", typedListener);
  try {
    return await editLine(question, prompt);
  } finally {
    await leaveRawMode();
    if (typedListener) process.stdin.on("data", typedListener).resume();
  }
}

/**
 * On Windows, libuv drops the next line that is typed at a question if reading is stopped just after raw mode
 * has ended, which is readline's order. So there readline gets only the keys, and reading stops first.
 */
async function leaveRawMode(): Promise<void> {
  if (!process.stdin.isRaw) return;
  process.stdin.unpipe().pause();
  await pauseForBurst();
  process.stdin.setRawMode(false);
}

function pauseForBurst(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, BURST_MS));
}

async function editLine(question: string, prompt: Prompt): Promise<string | undefined> {
  const [{ createInterface }, { PassThrough, Writable }] = await Promise.all([
    import("node:readline"),
    import("node:stream"),
  ]);
  flush();
  if (prompt.fresh) await discardTyped();
  const { signal, initial = "", secret, history } = prompt;
  if (signal?.aborted) return undefined;
  if (secret) process.stderr.write(visible(question));
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const keys = createInterface({
    input:
      process.platform === "win32" ? process.stdin.setRawMode(true).pipe(new PassThrough()) : process.stdin,
    output,
    terminal: true,
    history,
    signal,
    prompt: visible(question),
  });
  const lines: string[] = [];
  let burst: NodeJS.Timeout | undefined;
  let sent = false;
  let dropped = false;
  keys.on("line", (line) => {
    lines.push(line);
    clearTimeout(burst);
    burst = setTimeout(() => {
      // A paste that does not end in a line break is not sent until Enter.
      sent = keys.line === "";
      if (sent) keys.close();
    }, BURST_MS);
  });
  keys.on("SIGINT", () => {
    // As in a shell, it only drops a message that is being typed.
    dropped = history !== undefined && (keys.line !== "" || lines.length > 0);
    keys.close();
    // In raw mode the terminal sends no signal, and the run that asks must hear of it.
    if (!history) process.emit("SIGINT");
  });
  keys.prompt();
  keys.write(initial);
  await new Promise((resolve) => keys.once("close", resolve));
  if (secret || !sent) process.stderr.write("\n");
  if (dropped) return "";
  return sent ? lines.join("\n") : undefined;
}

async function discardTyped(): Promise<void> {
  const ignore = (): void => {};
  process.stdin.setRawMode(true).on("data", ignore).resume();
  await pauseForBurst();
  process.stdin.off("data", ignore).pause();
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
