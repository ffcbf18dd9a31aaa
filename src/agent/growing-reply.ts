import { type Edit, growthOf, isEmptyEdit } from "../chat/edit.ts";
import { blockStart, type Chat, lineEndOf, sliceChat } from "../chat/parse.ts";
import type { Loss } from "./backlog.ts";
import type { LiveChat, Watcher } from "./live-chat.ts";

/** The edit that makes room for a reply, and the index of its block if that exists already. */
export interface Opening {
  readonly edit: Edit;
  readonly index?: number;
}

/** The reason with which a draft aborts when someone edits inside it. */
export const EDITED = Symbol("edited");

/** The growing reply. Words that come while the file is busy go in together with its next edit. */
export class GrowingReply implements Watcher {
  private readonly stopper = new AbortController();
  /** Aborts with `EDITED`, or with the error of a write that failed. */
  readonly stopped = this.stopper.signal;
  /** All that was given to `write`. */
  text = "";
  /** Whether it stopped with more than a keystroke's worth of its text missing from the file. */
  private wasCut = false;
  private lost = "";
  /** Edits count once it has its place, and until it has its last word. */
  private phase: "opening" | "growing" | "whole" = "opening";
  private start = 0;
  private cursor = 0;
  private lineEnd = "\n";
  private queued = "";
  private flushing: Promise<void> | undefined;
  private undo = { removed: "", length: 0 };

  constructor(private readonly live: LiveChat) {}

  /** What must be kept aside, since the file may not show it. */
  get unplaced(): string {
    if (!this.wasCut) return "";
    return this.text.includes(this.lost) ? this.text : this.lost + this.text;
  }

  async open(plan: (chat: Chat) => Opening): Promise<void> {
    this.live.watcher = this;
    await this.live.change((chat) => {
      const { edit, index } = plan(chat);
      this.start = index === undefined ? edit.from : blockStart(chat, index);
      this.cursor = edit.to;
      this.lineEnd = lineEndOf(chat);
      this.undo = { removed: sliceChat(chat, edit.from, edit.to), length: edit.insert.length };
      if (isEmptyEdit(edit)) this.phase = "growing";
      return edit;
    });
  }

  write(text: string): void {
    if (text === "") return;
    this.text += text;
    this.queued += text;
    this.flushing ??= this.flush();
  }

  /** Hands over the last words, and with `endsTask` sees them land. A draft that got none takes its opening back. */
  async close(endsTask: boolean): Promise<void> {
    await this.flushing;
    try {
      if (this.text !== "" || this.stopped.aborted) {
        this.phase = "whole";
        // A failure comes through `takes`.
        if (endsTask) await this.live.landed().catch(() => {});
        return;
      }
      const { removed, length } = this.undo;
      await this.live.change(() =>
        this.stopped.aborted ? undefined : { from: this.cursor - length, to: this.cursor, insert: removed },
      );
    } finally {
      this.live.watcher = undefined;
    }
  }

  hear(edit: Edit, own: boolean): void {
    if (own) {
      this.phase = "growing";
      this.cursor += growthOf(edit);
    } else if (this.phase === "growing") this.follow(edit);
  }

  takes(loss: Loss): boolean {
    this.stopper.abort(loss.cause === "edit" ? EDITED : loss.error);
    if (this.phase === "opening") return false;
    this.wasCut = true;
    this.lost += loss.text;
    return true;
  }

  private async flush(): Promise<void> {
    // Lets the rest of this network chunk join the edit.
    await Promise.resolve();
    try {
      while (this.queued !== "" && !this.stopped.aborted) {
        const text = this.queued;
        const spelled = this.lineEnd === "\n" ? text : text.replaceAll("\n", this.lineEnd);
        const position = (): number | undefined => (this.stopped.aborted ? undefined : this.cursor);
        if (await this.live.extend(position, spelled)) this.queued = this.queued.slice(text.length);
      }
    } catch (error) {
      this.wasCut = true;
      this.stopper.abort(error);
    }
    this.flushing = undefined;
  }

  private follow(edit: Edit): void {
    if (edit.to <= this.start) {
      this.start += growthOf(edit);
      this.cursor += growthOf(edit);
    } else if (edit.from > this.cursor || (edit.from === this.cursor && edit.insert.trim() === "")) {
      // It lies below, or is the final newline that an editor adds on saving.
    } else if (this.trimsLine(edit)) this.cursor -= Math.min(edit.to, this.cursor) - edit.from;
    else {
      this.wasCut ||= edit.to - edit.from > 1;
      this.stopper.abort(EDITED);
    }
  }

  private trimsLine({ from, to, insert }: Edit): boolean {
    const { chat } = this.live;
    const removed = sliceChat(chat, from, to);
    const next = sliceChat(chat, to, Math.min(to + 1, chat.length));
    return insert === "" && /^[ \t]+$/.test(removed) && /^[\r\n]?$/.test(next);
  }
}
