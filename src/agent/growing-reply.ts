import { isPlainTyping } from "../chat/claim-typing.ts";
import { type Edit, growthOf } from "../chat/edit.ts";
import { blockStart, type Chat, lineEndOf, sliceChat } from "../chat/parse.ts";
import type { Loss } from "./backlog.ts";
import type { Author, LiveChat, Watcher } from "./live-chat.ts";

/** The edit that makes room for a reply, and the index of its block if that exists already. */
export interface Opening {
  readonly edit: Edit;
  readonly index?: number;
}

/** The reason with which a growing reply stops when someone edits inside it. */
export const EDITED = Symbol("edited");

/** Writes one reply as it streams. Words that come while the file is busy go in together with its next edit. */
export class GrowingReply implements Watcher {
  private readonly stopper = new AbortController();
  /** Aborts with `EDITED`, or with the error of a write that failed. */
  readonly stopped = this.stopper.signal;
  /** All that was given to `write`. */
  text = "";
  /** Whether it stopped with more than a keystroke's worth of its text missing from the file. */
  private wasCut = false;
  private lost = "";
  /** Others' edits count once it has its place, and until it has its last word. */
  private phase: "opening" | "growing" | "whole" = "opening";
  /** Of its block. It ends at the chat's write position. */
  private start = 0;
  private lineEnd = "\n";
  private unwritten = "";
  private flushing: Promise<void> | undefined;
  private opening = { removed: "", length: 0 };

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
      this.lineEnd = lineEndOf(chat);
      this.opening = { removed: sliceChat(chat, edit.from, edit.to), length: edit.insert.length };
      return edit;
    });
  }

  write(text: string): void {
    if (text === "") return;
    this.text += text;
    this.unwritten += text;
    this.flushing ??= this.flush();
  }

  /** Hands over the last words, and with `endsTask` sees them land. A reply that got none takes its opening back. */
  async close(endsTask: boolean): Promise<void> {
    await this.flushing;
    try {
      if (this.text === "" && !this.stopped.aborted) return await this.live.change(() => this.undoOpening());
      this.phase = "whole";
      // A failure comes through `onLoss`.
      if (endsTask) await this.live.landed().catch(() => {});
    } finally {
      this.live.watcher = undefined;
    }
  }

  beforeEdit(edit: Edit, author: Author): void {
    if (author === "run") this.phase = "growing";
    if (author !== "other" || this.phase !== "growing") return;
    if (edit.to <= this.start) this.start += growthOf(edit);
    else if (!this.liesBelow(edit) && !this.trimsLine(edit)) {
      this.wasCut ||= edit.to - edit.from > 1;
      this.stop(EDITED);
    }
  }

  onLoss(loss: Loss): boolean {
    this.stop(loss.cause === "edit" ? EDITED : loss.error);
    if (this.phase === "opening") return false;
    this.wasCut = true;
    this.lost += loss.text;
    return true;
  }

  private async flush(): Promise<void> {
    // Lets the rest of this network chunk join the edit.
    await Promise.resolve();
    try {
      while (this.unwritten !== "" && !this.stopped.aborted) {
        const text = this.unwritten;
        const inFile = this.lineEnd === "\n" ? text : text.replaceAll("\n", this.lineEnd);
        if (await this.live.extend(inFile, this.stopped)) this.unwritten = this.unwritten.slice(text.length);
      }
    } catch (error) {
      this.wasCut = true;
      this.stop(error);
    }
    this.flushing = undefined;
  }

  private stop(reason: unknown): void {
    // Someone who has begun to edit the reply may type on at its end.
    this.live.unwatchTyping();
    this.stopper.abort(reason);
  }

  private undoOpening(): Edit | undefined {
    const { removed, length } = this.opening;
    const to = this.live.writePosition;
    return this.stopped.aborted ? undefined : { from: to - length, to, insert: removed };
  }

  private liesBelow({ from, insert }: Edit): boolean {
    const end = this.live.writePosition;
    return from > end || (from === end && isPlainTyping(insert));
  }

  private trimsLine({ from, to, insert }: Edit): boolean {
    const { chat } = this.live;
    const removed = sliceChat(chat, from, to);
    const next = sliceChat(chat, to, Math.min(to + 1, chat.length));
    return insert === "" && /^[ \t]+$/.test(removed) && /^[\r\n]?$/.test(next);
  }
}
