import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { withLf } from "../../../common/line-ends.ts";
import { ReplacedOnDisk, readChatTextOrEmpty } from "../../../storage/disk-file.ts";
import { nextEvent } from "../next-event.ts";
import { strings } from "../strings.ts";
import { fileVersion } from "./file-version.ts";

/** How long after a write to the file a window that answers may take to report a save, or to read it again. */
const NOTICE_MS = 2000;

interface Content {
  readonly version: string | undefined;
  readonly bytes: Buffer;
}

/**
 * The file that a document was read from or saved to. VS Code does not say when another program replaces it
 * under unsaved text. It refuses to save over it only if the size differs.
 */
export class SavedFile {
  /** Whether the document has taken over what another program wrote, since a run began to use it. */
  wasReloaded = false;
  private ownSave: Promise<unknown> | undefined;
  private known: Content | undefined;
  private readonly caughtUp = new vscode.EventEmitter<void>();

  constructor(private readonly document: vscode.TextDocument) {
    this.known = contentOf(document.fileName);
  }

  /** However long this save takes, what it writes is not taken for another program's. */
  allowFor<T>(save: Promise<T>): Promise<T> {
    this.ownSave = save;
    return save;
  }

  didSave(): void {
    this.known = contentOf(this.document.fileName);
    this.caughtUp.fire();
  }

  didChangeText(textBefore: () => string): void {
    if (this.catchUp()) this.wasReloaded = true;
    // VS Code reports no change when it reads the same text in other bytes, as with a new byte order mark.
    else this.catchUp(textBefore);
  }

  /** Rejects if the document could be saved only over what another program wrote. */
  async requireUnchanged(): Promise<void> {
    this.catchUp();
    const { document } = this;
    while (this.hasChanged() && !document.isClosed) {
      // The round trip outlasts a busy window or a stalled connection, which hold back any save's report.
      await Promise.allSettled([this.ownSave, vscode.commands.executeCommand("noop")]);
      const caughtUp = !this.hasChanged() || (await nextEvent(this.caughtUp.event, () => true, NOTICE_MS));
      if (!caughtUp && this.hasChanged())
        throw new ReplacedOnDisk(strings.replacedOnDisk(basename(document.fileName)), document.fileName);
    }
  }

  /** The text is compared, since a document still claims to be clean at its first keystroke. */
  private catchUp(text = (): string => this.document.getText()): boolean {
    const { document } = this;
    if (document.isDirty || !this.hasChanged()) return false;
    if (withLf(readChatTextOrEmpty(document.fileName)) !== withLf(text())) return false;
    this.didSave();
    return true;
  }

  /** A file that is gone is simply written again, and one that was only touched has not changed. */
  private hasChanged(): boolean {
    const { document, known } = this;
    const { version, size } = fileVersion(document.fileName);
    if (version === undefined || version === known?.version) return false;
    const now = size === known?.bytes.length ? contentOf(document.fileName) : undefined;
    if (!now || !known?.bytes.equals(now.bytes)) return true;
    this.known = now;
    return false;
  }
}

function contentOf(path: string): Content | undefined {
  try {
    return { version: fileVersion(path).version, bytes: readFileSync(path) };
  } catch {
    return undefined;
  }
}
