import { statSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { withLf } from "../../../common/line-ends.ts";
import { ReplacedOnDisk, readChatTextOrEmpty } from "../../../storage/disk-file.ts";
import { nextEvent } from "../next-event.ts";
import { strings } from "../strings.ts";

/** How long after a write to the file VS Code may take to report its own save, or to read the file again. */
const NOTICE_MS = 2000;

/**
 * The file that a document was read from or saved to. VS Code does not say when another program replaces it
 * under unsaved text. This goes by its size, as VS Code does when it refuses a save.
 */
export class SavedFile {
  /** Whether the document has taken over what another program wrote, since a run began to use it. */
  wasReloaded = false;
  private size: number | undefined;
  private readonly caughtUp = new vscode.EventEmitter<void>();

  constructor(private readonly document: vscode.TextDocument) {
    this.size = this.sizeNow();
  }

  didSave(): void {
    this.size = this.sizeNow();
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
      const caughtUp = await nextEvent(this.caughtUp.event, () => true, NOTICE_MS);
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

  /** A file that is gone is simply written again. */
  private hasChanged(): boolean {
    return (this.sizeNow() ?? this.size) !== this.size;
  }

  private sizeNow(): number | undefined {
    try {
      return statSync(this.document.fileName).size;
    } catch {
      return undefined;
    }
  }
}
