import type { Answer, Asking, WaitingView } from "../webview/chat-protocol.ts";
import { chatInSight } from "./panel/presence.ts";
import { runBehind, statusChanged } from "./runs.ts";

export interface Waiting {
  readonly view: WaitingView;
  /** Its run began in the panel, or is in sight there, so the editor shows nothing for it. */
  readonly onlyInPanel: boolean;
  answer(answer: Answer): void;
}

/** The approvals and questions that this window's runs wait for, whichever view answers them. */
export const waiting = new Map<number, Waiting>();

let lastId = 0;

/** It leaves the list when it is answered, or unanswered when `signal` aborts. */
export function wait(
  asking: Asking,
  chatPath: string,
  signal: AbortSignal,
): Waiting & { answered: Promise<Answer> } {
  const owner = ownerOf(chatPath);
  const onlyInPanel = asksInPanel(chatPath);
  const id = ++lastId;
  let answer: Waiting["answer"] = () => {};
  const dismiss = (): void => answer({});
  const answered = new Promise<Answer>((resolve) => (answer = resolve)).finally(() => {
    signal.removeEventListener("abort", dismiss);
    waiting.delete(id);
    statusChanged.fire();
  });
  const entry = { view: { ...asking, id, chatPath, owner }, onlyInPanel, answer };
  waiting.set(id, entry);
  signal.addEventListener("abort", dismiss);
  if (signal.aborted) dismiss();
  statusChanged.fire();
  return { ...entry, answered };
}

export function asksInPanel(chatPath: string): boolean {
  return runBehind(chatPath)?.home === "panel" || chatInSight() === ownerOf(chatPath);
}

function ownerOf(chatPath: string): string {
  return runBehind(chatPath)?.path ?? chatPath;
}

export function subjectOf(asking: Asking): string {
  return asking.kind === "approval" ? asking.summary : asking.text;
}
