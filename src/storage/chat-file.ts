import type { Edit } from "../chat/edit.ts";
import { Failure } from "../common/failure.ts";
import { strings } from "./strings.ts";

const CHAT_LIMIT_MB = 50;

/** A chat's text, on disk or in an editor's buffer. One run uses it at a time. */
export interface ChatFile {
  /** Absolute. */
  readonly path: string;
  /** An applied edit is already on disk, so the journal need not hold it. */
  readonly writesThrough?: boolean;
  /**
   * Returns the text, with no byte order mark, and from then on reports every edit in order, each against
   * the text that the one before left. `own` is true for those made through `apply`.
   */
  open(onEdit: (edit: Edit, own: boolean) => void): string;
  /** `stale`: another edit came first. That one has been reported, and this one was not made. */
  apply(edit: Edit): Promise<"applied" | "stale">;
  /** Reports now what others have changed, for a file that would notice that only at its next edit. */
  look?(): void | Promise<void>;
  /** Resolves when all that was applied before the call is on disk. Edits may go on meanwhile. */
  save(): Promise<void>;
  close(): void;
}

export function checkChatSize(path: string, size: number): void {
  if (size > CHAT_LIMIT_MB * 2 ** 20) throw new Failure(strings.chatTooLarge(path, CHAT_LIMIT_MB));
}
