export interface Problem {
  readonly path: string;
  /** From 1. */
  readonly line: number;
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** What the built-in tools need from a text editor. The terminal has none. Paths are absolute. */
export interface EditorPort {
  /** The buffer's text, when the file is open with unsaved changes. */
  unsavedText(path: string): string | undefined;
  /** Changes an unsaved buffer, and saves it only under auto save. False when it no longer holds `before`. */
  replaceUnsaved(path: string, before: string, after: string): Promise<boolean>;
  /** The `files.encoding` that the user set for this file, by VS Code's name for it. */
  encodingOf(path: string): string | undefined;
  reveal(path: string, line: number): Promise<void>;
  problems(path?: string): readonly Problem[];
  /** Runs `change`, gives the language servers a moment, and returns the errors that are new in the file. */
  newErrorsAfter(path: string, change: () => Promise<void>): Promise<readonly Problem[]>;
}
