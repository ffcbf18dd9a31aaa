import { type Edit, growthOf } from "../chat/edit.ts";
import { type Chat, parseChat, reparse, sliceChat } from "../chat/parse.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import type { Journal, Passage } from "../storage/journal.ts";

const ANCHOR_LENGTH = 200;

/** Hears of an edit while `chat` still holds the text before it. */
export type Watcher = (edit: Edit, own: boolean) => void;

/** A chat file during a run: its parse, kept in step with everyone's edits, and the way to change it. */
export class LiveChat {
  watcher: Watcher | undefined;
  /** A write has failed, so its text is only in the journal. */
  lostWrite = false;
  private parsed: Chat;
  /** Streamed words gather here, since nothing needs them parsed until the reply ends. */
  private unparsed: Edit | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly file: ChatFile,
    private readonly journal: Journal,
  ) {
    const text = file.open((edit, own) => this.follow(edit, own));
    checkChatSize(file.path, text.length);
    this.parsed = parseChat(text);
  }

  get chat(): Chat {
    if (this.unparsed) this.parsed = reparse(this.parsed, this.unparsed);
    this.unparsed = undefined;
    return this.parsed;
  }

  /** Makes the edit that `plan` gives for the current text, planning anew when someone else edits first. */
  async change(plan: (chat: Chat) => Edit | undefined): Promise<void> {
    for (;;) {
      const { chat } = this;
      const edit = plan(chat);
      if (!edit) return;
      if (await this.apply(edit, () => ({ passage: passageOf(chat, edit) }))) return;
    }
  }

  /** Adds to the text of the last `change`. False when someone else edited first. */
  extend(at: number, text: string): Promise<boolean> {
    const edit = { from: at, to: at, insert: text };
    return this.apply(edit, (alone) => (alone ? { passage: passageOf(this.chat, edit) } : { more: text }));
  }

  /** The run need not wait for this, since the journal holds whatever is not yet saved. */
  save(): Promise<void> {
    const saved = this.journal.length;
    // One failed save must not keep later ones from being tried.
    this.saving = this.saving
      .catch(() => {})
      .then(() => this.file.save())
      .then(() => (saved > 0 && !this.lostWrite ? this.journal.add({ saved }) : undefined));
    return this.saving;
  }

  private async apply(
    edit: Edit,
    entry: (alone: boolean) => { passage: Passage } | { more: string },
  ): Promise<boolean> {
    const { file, journal } = this;
    try {
      const changes = edit.insert !== "" || edit.to > edit.from;
      if (changes && (await file.apply(edit)) === "stale") return false;
    } catch (error) {
      this.lostWrite = true;
      journal.add(entry(file.writesThrough === true));
      throw error;
    }
    if (!file.writesThrough) journal.add(entry(false));
    return true;
  }

  private follow(edit: Edit, own: boolean): void {
    this.watcher?.(edit, own);
    const last = this.unparsed;
    if (last && edit.from === edit.to && edit.from === last.to + growthOf(last))
      this.unparsed = { ...last, insert: last.insert + edit.insert };
    else {
      this.parsed = this.chat;
      this.unparsed = edit;
    }
  }
}

function passageOf(chat: Chat, { from, to, insert }: Edit): Passage {
  const anchor = sliceChat(chat, Math.max(0, from - ANCHOR_LENGTH), from);
  return { at: from, anchor, removed: sliceChat(chat, from, to), text: insert };
}
