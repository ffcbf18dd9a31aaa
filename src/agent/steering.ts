import type { Edit } from "../chat/edit.ts";
import type { Chat } from "../chat/parse.ts";
import { type Queued, splitQueue } from "../chat/queue.ts";
import { admitEdit, queueEdit } from "../chat/queue-edits.ts";
import { showBlock } from "../chat/show.ts";
import { currentTask } from "../chat/tasks.ts";
import { lastTurn } from "../chat/turns.ts";
import { sortingRequest } from "../prompt/side-requests.ts";
import type { Inbox } from "../tools/tool.ts";
import type { Run } from "./run.ts";
import { sendSideRequest } from "./side-request.ts";
import { addSpending, type Spending } from "./spending.ts";

const SORTING_MS = 3000;
/** One word is enough, but some models cannot be kept from thinking first. */
const SORTING_TOKENS = 2000;

/** Watches the queue in a running chat: sorts what arrives there, and lets it into the conversation. */
export class Steering implements Inbox {
  private readonly sorts = new Map<string, Promise<void>>();
  private readonly closer = new AbortController();
  private steerer = new AbortController();

  constructor(private readonly run: Run) {
    run.live.onOthersEdit = () => this.review();
    this.review();
  }

  get steered(): AbortSignal {
    const { parentInbox } = this.run;
    return parentInbox ? AbortSignal.any([this.steerer.signal, parentInbox.steered]) : this.steerer.signal;
  }

  async sorted(): Promise<void> {
    do {
      // A message that was sent may still be on its way into an editor's buffer.
      await this.run.live.settled();
      await Promise.all(this.sorts.values());
      await this.run.parentInbox?.sorted();
    } while (this.sorts.size > 0);
  }

  /** Lets in the first message that steers or, with the task `done`, the next one. False if there was none. */
  async admit(done: boolean): Promise<boolean> {
    const { live, emit, guards } = this.run;
    if (live.queue.length === 0) return false;
    let next: Queued | undefined;
    await live.changeQueue((chat) => {
      const { queue } = splitQueue(chat);
      next = queue.find(({ lane }) => lane === "steer") ?? queue.find(({ lane }) => done && lane === "later");
      return admitEdit(chat, ({ block }) => block === next?.block);
    });
    if (!next) return false;
    emit({ type: "queue", text: next.text, lane: "admitted" });
    guards.resetFailures();
    return true;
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
    else if (this.steerer.signal.aborted) this.steerer = new AbortController();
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
    let note: Spending = {};
    const onSpent = (spent: Spending): Spending => (note = addSpending([spent]));
    const answer = await sendSideRequest(run, request, SORTING_TOKENS, onSpent, this.deadline()).catch(
      () => undefined,
    );
    if (run.signal.aborted || this.closer.signal.aborted) return;
    const lane = /^\W*(?:unrelated|not related)/i.test(answer?.text ?? "") ? "later" : "steer";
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
