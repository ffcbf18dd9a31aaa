import type { Interface } from "node:readline";
import { visible } from "../../../common/visible.ts";
import { cellsOf, flush } from "./output.ts";

/** Lines that come closer together than this were pasted, or typed before the question was there. */
const BURST_MS = 30;

export interface Prompt {
  readonly signal?: AbortSignal;
  readonly initial?: string;
  readonly secret?: boolean;
  /** Earlier answers, the latest first, for the arrow keys. */
  readonly history?: string[];
  /** Ignore what was typed before the question showed. */
  readonly fresh?: boolean;
  /** A run prints on the same row, which must not be redrawn. */
  readonly amidOutput?: boolean;
}

interface Edited {
  /** Absent after Ctrl+C, Ctrl+D or an abort. */
  readonly answer?: string;
  /** What an abort left half typed. */
  readonly unsent: string;
}

const ignore = (): void => {};

export async function editLine(question: string, prompt: Prompt): Promise<Edited> {
  // A terminal that has closed fails each call, and the run must still end in good order.
  const giveUp = (): void => void process.stdin.destroy();
  process.stdin.on("error", giveUp);
  try {
    if (prompt.fresh) await discardTyped();
    return await editInRawMode(question, prompt);
  } finally {
    await leaveRawMode();
    process.stdin.off("error", giveUp);
  }
}

async function editInRawMode(question: string, prompt: Prompt): Promise<Edited> {
  const [{ createInterface }, { PassThrough, Writable }] = await Promise.all([
    import("node:readline"),
    import("node:stream"),
  ]);
  flush();
  const { signal, initial = "", secret, history, amidOutput } = prompt;
  if (signal?.aborted || !process.stdin.readable) return { unsent: initial };
  if (secret) process.stderr.write(visible(question));
  const input =
    process.platform === "win32" ? process.stdin.setRawMode(true).pipe(new PassThrough()) : process.stdin;
  const output =
    secret || amidOutput ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const keys = createInterface({ input, output, terminal: true, history, signal, prompt: visible(question) });
  const lines: string[] = [];
  let burst: NodeJS.Timeout | undefined;
  let interrupted = false;
  let sent = false;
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
    interrupted = true;
    keys.close();
    // In raw mode the terminal sends no signal, and the run must hear of it.
    if (!history) process.emit("SIGINT");
  });
  keys.on("error", ignore).once("error", () => keys.close());
  // After Ctrl+Z and `fg`.
  keys.on("SIGCONT", () => keys.resume());
  keys.prompt();
  const echo = amidOutput ? echoing(keys) : undefined;
  keys.write(initial);
  echo?.();
  if (echo) input.on("data", echo);
  await new Promise((resolve) => keys.once("close", resolve));
  if (echo) input.off("data", echo);
  clearTimeout(burst);

  if (secret || !(sent || amidOutput)) process.stderr.write("\n");
  if (sent) return { answer: lines.join("\n"), unsent: "" };
  const typed = [...lines, keys.line].join("\n");
  if (!interrupted) return { unsent: typed };
  // As in a shell, Ctrl+C only drops a message that is being typed.
  return { answer: history && typed !== "" ? "" : undefined, unsent: "" };
}

/** Returns what shows the line's changes, wherever the cursor is by then. */
function echoing(keys: Interface): () => void {
  let shown = "";
  const show = (line: string): void => {
    let kept = 0;
    while (kept < shown.length && shown[kept] === line[kept]) kept++;
    flush();
    process.stderr.write("\b \b".repeat(cellsOf(shown.slice(kept))) + visible(line.slice(kept)));
    shown = line;
  };
  keys.on("line", (line) => {
    show(line);
    process.stderr.write("\n");
    shown = "";
  });
  return () => show(keys.line);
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

async function discardTyped(): Promise<void> {
  process.stdin.setRawMode(true).on("data", ignore).resume();
  await pauseForBurst();
  process.stdin.off("data", ignore).pause();
}
