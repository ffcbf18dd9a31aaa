import { type Edit, isEmptyEdit } from "../chat/edit.ts";
import { type Chat, parseChat } from "../chat/parse.ts";
import { type Queued, splitQueue } from "../chat/queue.ts";
import { claimTyping } from "../chat/queue-edits.ts";
import { RunningParse } from "../chat/running-parse.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import type { Journal } from "../storage/journal.ts";
import { Backlog, type Loss } from "./backlog.ts";
import { UnsavedEditLog } from "./unsaved-edits.ts";

export interface Watcher {
  /** While `chat` still holds the text before the edit. */
  hear(edit: Edit, own: boolean): void;
  /** True if it will keep that text aside. */
  takes(loss: Loss): boolean;
}

type Plan = (chat: Chat) => Edit | undefined;

/** A chat file whose lock is held: what it says now, and the way to change it, one edit at a time. */
export class LiveChat {
  watcher: Watcher | undefined;
  /** Hears of every edit but the run's own, once it is made. */
  onOthersEdit: (() => void) | undefined;
  /** Why the file lacks text that the run wrote. After a `failure`, the journal still has it. */
  lossCause: Loss["cause"] | undefined;
  /** Off when the user wants to do the saving. */
  savesItself = true;
  private readonly parse: RunningParse;
  private readonly log: UnsavedEditLog | undefined;
  private backlog: Backlog | undefined;
  private writing: Promise<unknown> = Promise.resolve();
  private writesQueue = false;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly file: ChatFile,
    journal?: Journal,
  ) {
    const text = file.open((edit, own) => this.hear(edit, own));
    checkChatSize(file.path, text.length);
    this.parse = new RunningParse(text);
    this.log = journal && new UnsavedEditLog(journal);
  }

  /** The conversation, without the queue below it. */
  get chat(): Chat {
    return splitQueue(this.parse.chat).active;
  }

  get queue(): readonly Queued[] {
    return splitQueue(this.parse.chat).queue;
  }

  /** Journals what an editor holds beyond the file. */
  noteUnsaved(readSaved: () => string): void {
    if (!this.file.writesThrough)
      this.log?.addDifference(splitQueue(parseChat(readSaved())).active, this.chat);
  }

  /**
   * From now on the run does not wait for an editor to take an insertion, nor for words to be put into the
   * middle of a file on disk: the journal holds them meanwhile. `onLost` gets what never reaches the file.
   */
  runAhead(onLost: (text: string) => void): void {
    this.backlog = new Backlog(this.file, (loss) => {
      if (this.lossCause !== "failure") this.lossCause = loss.cause;
      if (!this.watcher?.takes(loss)) onLost(loss.text);
    });
  }

  /** Makes the edit that `plan` gives for the current text, planning anew when someone else edits first. */
  change(plan: Plan): Promise<void> {
    return this.inTurn(async () => {
      for (;;) {
        if (claimTyping(this.parse.chat)) await this.editQueue(claimTyping);
        const { chat } = this;
        const edit = plan(chat);
        // A change on disk is noticed only by writing, and the plan may rest on what it changed.
        if (!edit || (await this.apply(edit, () => chat, !this.file.writesThrough))) return;
      }
    });
  }

  /** Adds streamed words, with no need to parse. False when someone else edited first. */
  extend(position: () => number | undefined, text: string): Promise<boolean> {
    return this.inTurn(async () => {
      const at = position();
      if (at === undefined) return false;
      const isSlow = !this.file.writesThrough || at < this.parse.length;
      return this.apply({ from: at, to: at, insert: text }, () => this.chat, isSlow);
    });
  }

  /** As `change`, for the whole file. It is saved at once, since these are a person's words. */
  async changeQueue(plan: Plan): Promise<boolean> {
    const changed = await this.inTurn(() => this.editQueue(plan));
    // The run's last save reports a failure.
    if (changed && this.savesItself) void this.file.save().catch(() => {});
    return changed;
  }

  /** Resolves when the file holds all that the run has written so far. */
  async landed(): Promise<void> {
    await this.backlog?.landed();
  }

  /** As `landed`, and `chat` then shows what others have done to the file, too. */
  catchUp(): Promise<void> {
    return this.inTurn(() => this.landed().then(() => this.file.look?.()));
  }

  /** Resolves when no edit is being planned. */
  async settled(): Promise<void> {
    const { writing } = this;
    await writing;
    if (writing !== this.writing) await this.settled();
  }

  /** The run need not wait, since the journal holds what is unsaved. Its last save reports any failure. */
  saveSoon(): void {
    this.save().catch(() => {});
  }

  save(): Promise<void> {
    const landed = this.landed();
    if (!this.savesItself) return landed.then(() => this.saving);
    const endSave = this.log?.beginSave();
    // One failed save must not keep later ones from being tried.
    this.saving = Promise.all([this.saving.catch(() => {}), landed])
      .then(() => this.file.save())
      .then(() => (this.lossCause ? undefined : endSave?.()));
    return this.saving;
  }

  private inTurn<T>(write: () => Promise<T>): Promise<T> {
    const done = this.writing.then(write);
    this.writing = done.catch(() => {});
    return done;
  }

  /** False when the plan gave no edit. What a person typed outside any message is first made one. */
  private async editQueue(plan: Plan): Promise<boolean> {
    await this.landed();
    this.writesQueue = true;
    try {
      for (;;) {
        const claim = claimTyping(this.parse.chat);
        const edit = claim ?? plan(this.parse.chat);
        if (!edit) return false;
        if ((await this.file.apply(edit)) === "applied" && !claim) return true;
      }
    } finally {
      this.writesQueue = false;
    }
  }

  /** False when the edit must be planned anew. */
  private async apply(edit: Edit, before: () => Chat, mayRunAhead: boolean): Promise<boolean> {
    const { file, log, backlog } = this;
    const runsAhead = backlog && mayRunAhead && edit.from === edit.to;
    if (isEmptyEdit(edit)) {
      // Words will come here, and by then a person may have retyped what stands above.
      if (!file.writesThrough) log?.add(edit, before);
      return true;
    }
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
      this.follow(edit, true);
    }
    return true;
  }

  private hear(edit: Edit, own: boolean): void {
    if (this.backlog?.isEmpty === false) {
      const theirs = this.backlog.reconcile(edit, own);
      if (theirs) this.follow(theirs, false);
    } else this.follow(edit, own);
  }

  private follow(edit: Edit, own: boolean): void {
    if (!(own && this.writesQueue)) this.watcher?.hear(edit, own);
    this.parse.follow(edit);
    if (own && !this.writesQueue) return;
    this.log?.skip(edit);
    this.onOthersEdit?.();
  }
}
