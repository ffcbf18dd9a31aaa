import type { Edited, Prompt } from "./line-editor.ts";

/** Hears what is typed during a run, while no question is open. */
let typedListener: ((input: string) => void) | undefined;
let listening: { readonly stopper: AbortController; readonly ended: Promise<void> } | undefined;
/** A message that was half typed when a question opened or the run ended. */
let unsent = "";

/** Returns what ends this. */
export function onTyped(listener: (input: string) => void): () => Promise<void> {
  typedListener = listener;
  startListening();
  return async () => {
    await stopListening();
    typedListener = undefined;
  };
}

/** Undefined for Ctrl+C, Ctrl+D or an abort. Pasted lines come as one answer. */
export async function readLine(question: string, prompt: Prompt = {}): Promise<string | undefined> {
  await stopListening();
  try {
    return (await editLine(question, prompt.history ? { ...prompt, initial: takeUnsent() } : prompt)).answer;
  } finally {
    startListening();
  }
}

async function editLine(question: string, prompt: Prompt): Promise<Edited> {
  return (await import("./line-editor.ts")).editLine(question, prompt);
}

function takeUnsent(): string {
  const text = unsent;
  unsent = "";
  return text;
}

function startListening(): void {
  if (!typedListener || listening) return;
  const stopper = new AbortController();
  listening = { stopper, ended: listen(typedListener, stopper.signal) };
}

async function stopListening(): Promise<void> {
  listening?.stopper.abort();
  await listening?.ended;
  listening = undefined;
}

/** Not with the terminal's own line editing, which takes only 1 KB of a line on macOS, and 4 KB on Linux. */
async function listen(listener: (input: string) => void, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && process.stdin.readable) {
    const edited = await editLine("", { signal, amidOutput: true, initial: takeUnsent() });
    unsent = edited.unsent;
    if (edited.answer?.trim()) listener(edited.answer.trim());
  }
}
