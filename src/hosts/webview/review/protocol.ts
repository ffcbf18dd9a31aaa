export interface ChangeView {
  /** As people see it. It names the file in requests too. */
  readonly shown: string;
  readonly status: "A" | "D" | "M";
  /** Absent for a binary file. */
  readonly lines?: LineCounts;
  /** It may hold edits of the user's own. */
  readonly mixed: boolean;
  /** The change is only in an editor, so commands do not see it. */
  readonly unsaved: boolean;
}

export interface LineCounts {
  readonly added: number;
  readonly removed: number;
}

export interface ReviewRequests {
  /** Asks for `changes` to be pushed. */
  listChanges(): void;
  openChange(shown: string): void;
  /** With no file, all of them. */
  passOnChange(verdict: "keep" | "undo", shown?: string): void;
  rewindTo(turnId: number): void;
}

export interface ReviewState {
  /** What the chat at `path` has changed, and is neither kept nor undone. */
  readonly changes: { readonly path: string; readonly files: readonly ChangeView[] };
}
