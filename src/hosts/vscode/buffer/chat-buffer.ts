import * as vscode from "vscode";
import type { Edit } from "../../../chat/edit.ts";
import { oneAtATime } from "../../../common/one-at-a-time.ts";
import { compositionEnded, disturbsComposition } from "./composition.ts";
import {
  canSkipParticipants,
  formatsOnSave,
  looksLikeTidying,
  saveAsUsual,
  saveWithoutParticipants,
} from "./save-participants.ts";
import { SavedFile } from "./saved-file.ts";
import { type Batch, moveBefore, takeBack, textBefore, toBatch, toEdit } from "./splices.ts";
import { changesNothing } from "./submit.ts";
import { type Change, type TrackedDocument, trackDocument } from "./tracked-document.ts";

/** How long after a save participant's edit VS Code may take to announce the save. */
const SAVE_NOTICE_MS = 500;
/** A save that fails fires no event. */
const LONGEST_SAVE_MS = 5000;

/**
 * An open chat, shielded from format-on-save and whitespace trimming. VS Code announces a save only after
 * those have made their edits. So an edit that may be theirs is held back from the listener: it is taken
 * back if a save follows, and reported late if none does.
 */
export class ChatBuffer {
  readonly tracked: TrackedDocument;
  readonly saved: SavedFile;
  listener?: (edit: Edit, own: boolean) => void;
  private held: readonly Batch[] = [];
  private holdTimer?: NodeJS.Timeout;
  private readonly waitingForHold: (() => void)[] = [];
  private readonly inTurn = oneAtATime();
  /** During a save of our own, every edit not made by hand is a participant's. */
  private saving = false;
  private saveEndsBy = 0;
  private repair?: Promise<unknown>;

  constructor(readonly document: vscode.TextDocument) {
    this.saved = new SavedFile(document);
    this.tracked = trackDocument(document, (change) => this.holdOrReport(change));
  }

  /** The text that the listener's next edit will be against. */
  text(): string {
    return this.held.reduceRight(textBefore, this.tracked.passedOn().text());
  }

  /** False when VS Code takes no edit, as when the document is closed or read-only. */
  async apply(edit: Edit, isStale: () => boolean): Promise<"applied" | "stale" | false> {
    const { document } = this;
    // VS Code gives inserted text the document's line ends.
    const insert = edit.insert.replace(/\r\n?|\n/g, document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n");
    const report = (): void => this.listener?.({ ...edit, insert }, true);
    for (;;) {
      if (this.held.length > 0) await new Promise<void>((resolve) => this.waitingForHold.push(resolve));
      const outcome = await this.inTurn(async () => {
        if (isStale()) return "stale";
        if (this.held.length > 0) return undefined;
        if (disturbsComposition(document, edit)) return "composing";
        if (document.isClosed) return false;
        const { version } = document;
        if (changesNothing(this.tracked.passedOn(), { ...edit, insert })) report();
        else if (!(await this.tracked.write([edit], report)))
          return document.version === version ? false : undefined;
        return "applied";
      });
      if (outcome === "composing") await compositionEnded();
      else if (outcome !== undefined) return outcome;
    }
  }

  async save(): Promise<boolean> {
    await this.repair;
    if (canSkipParticipants(this.document)) return saveWithoutParticipants(this.document);
    this.saving = formatsOnSave(this.document);
    // A write under way has changes waiting behind it, which still belong to this save.
    const saved = await saveAsUsual(this.document).finally(() =>
      this.inTurn(async () => (this.saving = false)),
    );
    await this.repair;
    return saved;
  }

  willSave(reason: vscode.TextDocumentSaveReason): Promise<unknown> {
    this.saveEndsBy = Date.now() + LONGEST_SAVE_MS;
    // A delayed auto save only trims, so any other change was made on purpose.
    if (reason === vscode.TextDocumentSaveReason.AfterDelay)
      void this.inTurn(async () => {
        if (this.held.flat().some(({ removed, insert }) => /\S/.test(removed + insert))) this.release();
      });
    return this.takeBackHeld();
  }

  /** Participants that come after ours have reached the disk. After a slow start, VS Code's own do. */
  didSave(): void {
    this.saved.didSave();
    // A save that was not announced had no participants.
    if (this.saveEndsBy === 0) return;
    this.saveEndsBy = 0;
    this.repair ??= this.takeBackHeld()
      .then((changed) => changed && saveWithoutParticipants(this.document))
      .finally(() => (this.repair = undefined));
  }

  /** False when nothing was held. */
  private takeBackHeld(): Promise<boolean> {
    return this.inTurn(async () => {
      const { length } = this.held;
      for (let batch = this.held.at(-1); batch; batch = this.held.at(-1)) {
        const { version } = this.document;
        const written = await this.tracked.write(takeBack(batch), () => this.hold(this.held.slice(0, -1)));
        if (!written && this.document.version === version) this.release();
      }
      return length > 0;
    });
  }

  private holdOrReport(change: Change): void {
    if (change.revertible && (this.saving || looksLikeTidying(this.document, change))) {
      this.hold([...this.held, toBatch(change.before.text(), change.edits)]);
      return;
    }
    for (const edit of change.edits) {
      const moved = moveBefore(this.held, edit);
      if (moved) this.held = moved.batches;
      else this.release();
      this.listener?.(moved?.edit ?? edit, false);
    }
  }

  private hold(batches: readonly Batch[]): void {
    this.held = batches;
    clearTimeout(this.holdTimer);
    if (batches.length === 0) for (const resume of this.waitingForHold.splice(0)) resume();
    else
      this.holdTimer = setTimeout(() => {
        if (this.saving || Date.now() < this.saveEndsBy) this.hold(this.held);
        else void this.inTurn(async () => this.release());
      }, SAVE_NOTICE_MS);
  }

  private release(): void {
    const splices = this.held.flat();
    this.hold([]);
    for (const splice of splices) this.listener?.(toEdit(splice), false);
  }
}
