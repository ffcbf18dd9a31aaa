import type { Edit } from "../chat/edit.ts";
import type { Chat } from "../chat/parse.ts";
import { type Queued, splitQueue, waiting } from "../chat/queue.ts";
import { admitEdit, queueEdit } from "../chat/queue-edits.ts";
import { showBlock } from "../chat/show.ts";
import { currentTask } from "../chat/tasks.ts";
import { lastTurn } from "../chat/turns.ts";
import { sortingRequest } from "../prompt/side-requests.ts";
import { askAside } from "./ask-aside.ts";
import type { Run } from "./run.ts";
import { addSpending } from "./spending.ts";

const SORTING_MS = 3000;
const SORTING_TOKENS = 200;

/** Watches the queue in a running chat: sorts what arrives there, and lets it into the conversation. */
export class Steering {
  private readonly sorts = new Map<string, Promise<void>>();
  private readonly closer = new AbortController();
  private steerer = new AbortController();

  constructor(private readonly run: Run) {
    run.live.onOthersEdit = () => this.review();
    this.review();
  }

  /** Aborted for as long as a message waits to join the task. */
  get steered(): AbortSignal {
    return this.steerer.signal;
  }

  /** Resolves when no message is being sorted. */
  async sorted(): Promise<void> {
    while (this.sorts.size > 0) await Promise.all(this.sorts.values());
  }

  /** Lets in the messages that steer or, with the task `done`, the next one. False if there was none. */
  async admit(done: boolean): Promise<boolean> {
    const { live, emit, guards } = this.run;
    if (live.queue.length === 0) return false;
    let admitted: readonly Queued[] = [];
    await live.changeQueue((chat) => {
      const { queue } = splitQueue(chat);
      const steering = queue.filter(({ lane }) => lane === "steer");
      const next = queue.find(({ lane }) => lane === "later");
      // With nothing left to run, a draft takes the place of the empty block that ends a chat.
      const atEnd = next ? [next] : waiting(queue).length === 0 ? queue : [];
      admitted = steering.length > 0 || !done ? steering : atEnd;
      return admitEdit(chat, (_, index) => admitted.some((entry) => entry === queue[index]));
    });
    const sent = waiting(admitted);
    for (const { text } of sent) emit({ type: "queue", text, lane: "admitted" });
    if (sent.length > 0) guards.forgive();
    return sent.length > 0;
  }

  /** A message that is still unsorted stays so in the file, for the next run. */
  async close(): Promise<void> {
    this.run.live.onOthersEdit = undefined;
    this.closer.abort();
    await Promise.allSettled(this.sorts.values());
  }

  private review(): void {
    const { queue } = this.run.live;
    if (queue.some(({ lane }) => lane === "steer")) this.steerer.abort();
    else if (this.steered.aborted) this.steerer = new AbortController();
    for (const { lane, text } of queue) {
      if (lane !== "sorting" || this.sorts.has(text)) continue;
      const sort = this.sort(text).finally(() => this.sorts.delete(text));
      // A failed write is reported where the run waits for this.
      sort.catch(() => {});
      this.sorts.set(text, sort);
    }
  }

  private async sort(message: string): Promise<void> {
    const { run } = this;
    const { chat } = run.live;
    const step = lastTurn(chat)?.block;
    const latest =
      step?.role === "assistant" ? JSON.stringify({ ...showBlock(step), thinking: undefined }) : "None yet.";
    const request = sortingRequest(currentTask(chat)?.text ?? "", latest, message);
    const answer = await askAside(run, request, SORTING_TOKENS, this.deadline()).catch(() => undefined);
    if (run.signal.aborted || this.closer.signal.aborted) return;
    const lane = /^\W*(?:unrelated|not related)/i.test(answer?.text ?? "") ? "later" : "steer";
    const note = addSpending(answer?.spent ?? {});
    // The person may have placed it themselves meanwhile, or sent the same words twice.
    const place = (whole: Chat): Edit | undefined => queueEdit(whole, { kind: "sort", message, lane, note });
    while (await run.live.changeQueue(place)) run.emit({ type: "queue", text: message, lane });
  }

  private deadline(): AbortSignal {
    const late = new AbortController();
    setTimeout(() => late.abort(), SORTING_MS).unref();
    return AbortSignal.any([this.run.signal, this.closer.signal, late.signal]);
  }
}
