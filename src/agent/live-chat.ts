import { claimTyping } from "../chat/claim-typing.ts";
import { type Edit, isEmptyEdit, positionAfter } from "../chat/edit.ts";
import { type Chat, parseChat } from "../chat/parse.ts";
import { type Queued, splitQueue } from "../chat/queue.ts";
import { Revision } from "../chat/revision.ts";
import { oneAtATime } from "../common/one-at-a-time.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import { ReplacedOnDisk } from "../storage/disk-file.ts";
import type { Journal } from "../storage/journal.ts";
import { Backlog, type Loss } from "./backlog.ts";
import { UnsavedEditLog } from "./unsaved-edits.ts";

/** `queue`: this class, for a person's messages. `other`: the person in an editor, or any program. */
export type Author = "run" | "queue" | "other";

export interface Watcher {
  /** Called while `chat` and `writePosition` are still as they were before the edit. */
  beforeEdit(edit: Edit, author: Author): void;
  /** True if it will keep that text aside. */
  onLoss(loss: Loss): boolean;
}

type Plan = (chat: Chat) => Edit | undefined;

const NO_EDIT: Plan = () => undefined;
const TYPING_PAUSE_MS = 1000;

/** A chat file whose lock is held: what it says now, and the way to change it, one edit at a time. */
export class LiveChat {
  watcher: Watcher | undefined;
  /** Called after every edit but the run's own. */
  onOthersEdit: (() => void) | undefined;
  /** Why the file lacks text that the run wrote. After a `failure`, the journal still has it. */
  lossCause: Loss["cause"] | undefined;
  /** Off when the user wants to do the saving. */
  autoSave = true;
  /** Where the run's text ends, and streamed words go. It moves with edits above it. */
  writePosition = 0;
  private revision: Revision;
  private readonly log: UnsavedEditLog | undefined;
  private readonly writes = oneAtATime();
  private readonly saves = oneAtATime();
  private backlog: Backlog | undefined;
  private watchesTyping = false;
  private typingPause: NodeJS.Timeout | undefined;
  /** Whose edit the file is being given. */
  private writer: Exclude<Author, "other"> = "run";

  constructor(
    private readonly file: ChatFile,
    journal?: Journal,
  ) {
    const text = file.open((edit, own) => this.onFileEdit(edit, own));
    checkChatSize(file.path, text.length);
    this.revision = new Revision(parseChat(text));
    this.log = journal && new UnsavedEditLog(journal);
  }

  /** The conversation, without the queue below it. */
  get chat(): Chat {
    return splitQueue(this.revision.chat()).active;
  }

  get queue(): readonly Queued[] {
    return splitQueue(this.revision.chat()).queue;
  }

  /** Journals what an editor holds beyond the file. */
  journalUnsaved(readSaved: () => string): void {
    const log = this.bufferLog;
    if (!log) return;
    const saved = splitQueue(parseChat(readSaved()));
    log.addDifference(saved.active, this.chat);
    log.addQueue(saved.queue, this.queue);
  }

  /**
   * From now on the run does not wait for an editor to take an insertion, nor for words to be put into the
   * middle of a file on disk: the journal holds them meanwhile. `onLost` gets what never reaches the file.
   */
  runAhead(onLost: (text: string) => void): void {
    this.backlog = new Backlog(this.file, (loss) => {
      if (this.lossCause !== "failure") this.lossCause = loss.cause;
      if (!this.watcher?.onLoss(loss)) onLost(loss.text);
    });
  }

  /** From now on, what a person types beyond the write position becomes a draft at once. */
  watchTyping(): void {
    this.writePosition = this.chat.length;
    this.watchesTyping = true;
  }

  unwatchTyping(): void {
    this.watchesTyping = false;
    clearTimeout(this.typingPause);
  }

  /** Makes the edit that `plan` gives for the current text, planning anew when someone else edits first. */
  change(plan: Plan): Promise<void> {
    return this.writes(async () => {
      for (;;) {
        if (this.typingClaim()) await this.editQueue(NO_EDIT);
        const { chat } = this;
        const edit = plan(chat);
        // A change on disk is noticed only by writing, and the plan may rest on what it changed.
        if (!edit || (await this.apply(edit, () => chat, !this.file.writesThrough))) return;
      }
    });
  }

  /** Adds streamed words at the write position, with no need to parse. False when someone else edited first. */
  extend(text: string, stopped: AbortSignal): Promise<boolean> {
    return this.writes(async () => {
      if (stopped.aborted) return false;
      const at = this.writePosition;
      const isSlow = !this.file.writesThrough || at < this.revision.length;
      return this.apply({ from: at, to: at, insert: text }, () => this.chat, isSlow);
    });
  }

  /** As `change`, for the whole file. It is saved at once, since these are a person's words. */
  async changeQueue(plan: Plan): Promise<boolean> {
    const changed = await this.writes(() => this.editQueue(plan));
    // The run's last save reports a failure.
    if (changed && this.autoSave) void this.file.save().catch(() => {});
    return changed;
  }

  /** Resolves when the file holds all that the run has written so far. */
  landed(): Promise<void> {
    return this.backlog?.landed() ?? Promise.resolve();
  }

  /** As `landed`, and `chat` then shows what others have done to the file, too. */
  catchUp(): Promise<void> {
    return this.writes(() => this.landed().then(() => this.file.look?.()));
  }

  /** Resolves when no edit is being planned. */
  settled(): Promise<void> {
    return this.writes.idle();
  }

  /** The run need not wait, since the journal holds what is unsaved. Its last save reports any failure. */
  saveSoon(): void {
    this.save().catch(() => {});
  }

  save(): Promise<void> {
    return this.landAndSave().catch((error: unknown) => {
      if (error instanceof ReplacedOnDisk) this.log?.fileWasReplaced();
      throw error;
    });
  }

  private landAndSave(): Promise<void> {
    const landed = this.landed();
    if (!this.autoSave) return landed;
    const endSave = this.log?.beginSave();
    return this.saves(async () => {
      await landed;
      await this.file.save();
      if (!this.lossCause) endSave?.();
    });
  }

  /** The log, while the chat is in an editor. What reaches a file on disk needs no second copy. */
  private get bufferLog(): UnsavedEditLog | undefined {
    return this.file.writesThrough ? undefined : this.log;
  }

  private typingClaim(): Edit | undefined {
    return claimTyping(this.revision.chat(), this.watchesTyping ? this.writePosition : undefined);
  }

  /** False when the plan gave no edit. What a person typed outside any message is first made one. */
  private async editQueue(plan: Plan): Promise<boolean> {
    await this.landed();
    this.writer = "queue";
    try {
      for (;;) {
        const before = this.chat;
        const claim = this.typingClaim();
        const edit = claim ?? plan(this.revision.chat());
        if (!edit) return false;
        if ((await this.file.apply(edit)) === "stale" || claim) continue;
        // A message may have joined the conversation.
        if (edit.to >= before.length) this.bufferLog?.addDifference(before, this.chat);
        return true;
      }
    } finally {
      this.writer = "run";
    }
  }

  /** `before` gives the chat that the edit was planned for. False when it must be planned anew. */
  private async apply(edit: Edit, before: () => Chat, mayRunAhead: boolean): Promise<boolean> {
    const { file, log, backlog } = this;
    if (isEmptyEdit(edit)) {
      // Words will come here, and by then a person may have retyped what stands above.
      this.bufferLog?.add(edit, before);
      this.followRun(edit);
      return true;
    }
    const runsAhead = backlog && mayRunAhead && edit.from === edit.to;
    try {
      if (runsAhead) backlog.throwIfFailed();
      else if (backlog?.isEmpty === false) return await backlog.landed().then(() => false);
      else if ((await file.apply(edit)) === "stale") return false;
    } catch (error) {
      this.lossCause = "failure";
      try {
        log?.add(edit, before);
      } catch {
        // Both may lie on one full disk. The chat's fault is the one to tell.
      }
      throw error;
    }
    if (file.writesThrough && !runsAhead) log?.skip(edit);
    else log?.add(edit, before);
    if (runsAhead) {
      backlog.add(edit.from, edit.insert);
      this.followRun(edit);
    }
    return true;
  }

  private onFileEdit(edit: Edit, own: boolean): void {
    if (this.backlog?.isEmpty === false) {
      const theirs = this.backlog.reconcile(edit, own);
      if (theirs) this.followOthers(theirs, "other");
    } else if (!own) this.followOthers(edit, "other");
    else if (this.writer === "queue") this.followOthers(edit, "queue");
    else this.followRun(edit);
  }

  private followRun(edit: Edit): void {
    const { writePosition } = this;
    const liesAbove = edit.to < writePosition && edit.to < this.chat.length;
    this.watcher?.beforeEdit(edit, "run");
    if (!isEmptyEdit(edit)) this.revision = this.revision.after(edit);
    this.writePosition = liesAbove ? positionAfter(writePosition, edit) : edit.from + edit.insert.length;
  }

  private followOthers(edit: Edit, author: Exclude<Author, "run">): void {
    this.watcher?.beforeEdit(edit, author);
    const { queue } = this;
    this.revision = this.revision.after(edit);
    this.writePosition = positionAfter(this.writePosition, edit);
    this.log?.skip(edit);
    try {
      this.log?.addQueue(queue, this.queue, this.file.writesThrough);
    } catch {
      // The run's next write meets the same fault and reports it, as for the write below.
    }
    const addsWords = author === "other" && edit.from >= this.writePosition && edit.insert.trim() !== "";
    if (addsWords && this.watchesTyping && this.typingClaim()) this.changeQueue(NO_EDIT).catch(() => {});
    if (author === "other" && edit.from < this.writePosition) this.saveAfterTyping();
    this.onOthersEdit?.();
  }

  /** The journal lacks what is typed above the run, and a stream keeps the editor from backing it up. */
  private saveAfterTyping(): void {
    if (!this.watchesTyping || !this.bufferLog) return;
    clearTimeout(this.typingPause);
    this.typingPause = setTimeout(() => this.saveSoon(), TYPING_PAUSE_MS);
  }
}
