import { type CompleterResult, createInterface } from "node:readline";
import { PassThrough, Writable } from "node:stream";
import { visible } from "../../../common/visible.ts";
import { flush } from "./output.ts";
import { BURST_MS, discardTyped, inRawMode, passKeys } from "./raw-keys.ts";
import { showSent, showTyped } from "./screen.ts";

export interface Prompt {
  readonly signal?: AbortSignal;
  readonly initial?: string;
  readonly secret?: boolean;
  /** Earlier answers, the latest first, for the arrow keys. */
  readonly history?: string[];
  /** What Tab may make of a line that begins with a slash. */
  readonly completions?: () => string[];
  /** Ignore what was typed before the question showed. */
  readonly fresh?: boolean;
  /** A run prints meanwhile, so the line shows below its output, and only once something is typed. */
  readonly amidOutput?: boolean;
}

export interface Edited {
  /** Absent after Ctrl+C, Ctrl+D or an abort. */
  readonly answer?: string;
  /** What an abort left half typed. */
  readonly unsent: string;
}

export function editLine(question: string, prompt: Prompt): Promise<Edited> {
  return inRawMode(async () => {
    if (prompt.fresh) await discardTyped();
    return edit(question, prompt);
  });
}

async function edit(question: string, prompt: Prompt): Promise<Edited> {
  flush();
  const { signal, initial = "", secret, history, completions, amidOutput } = prompt;
  if (signal?.aborted || !process.stdin.readable) return { unsent: initial };
  if (secret) process.stderr.write(visible(question));
  const input = new PassThrough();
  const output =
    secret || amidOutput ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const completer = (line: string): CompleterResult => [
    line.startsWith("/") && completions ? completions().filter((word) => word.startsWith(line)) : [],
    line,
  ];
  const keys = createInterface({
    input,
    output,
    terminal: true,
    history,
    completer,
    signal,
    prompt: visible(question),
  });
  const lines: string[] = [];
  let burst: NodeJS.Timeout | undefined;
  let interrupted = false;
  let entered = false;
  keys.on("line", (line) => lines.push(line));
  keys.on("SIGINT", () => {
    interrupted = true;
    keys.close();
    // In raw mode the terminal sends no signal, and the run must hear of it.
    if (!history) process.emit("SIGINT");
  });
  keys.prompt();
  const typed = (): string => [...lines, keys.line].join("\n");
  const echo = (): void => {
    if (!amidOutput) return;
    const text = typed();
    showTyped(text, text.length - keys.line.length + keys.cursor);
  };
  keys.write(initial);
  echo();
  await passKeys(keys, (endInEnter) => {
    echo();
    clearTimeout(burst);
    entered = endInEnter;
    // A terminal that does not mark a paste sends its line breaks as Enter.
    if (entered) burst = setTimeout(() => keys.close(), BURST_MS);
  });
  clearTimeout(burst);

  // A message counts though the run ends just then, but an answer does not outlast its question.
  const sent = entered && !interrupted && (amidOutput || !signal?.aborted);
  const answer = lines.slice(0, lines.findLastIndex(Boolean) + 1).join("\n");
  if (amidOutput && sent && answer.trim()) showSent(answer);
  else if (amidOutput) showTyped("");
  else if (secret || !sent) process.stderr.write("\n");
  if (sent) return { answer, unsent: "" };
  if (!interrupted) return { unsent: typed() };
  // As in a shell, Ctrl+C only drops a message that is being typed.
  return { answer: history && typed() !== "" ? "" : undefined, unsent: "" };
}
