/** Summed over a chat's notes. `input` includes `cached`, and `output` includes `reasoning`. */
export interface TotalUsage {
  readonly input: number;
  readonly cached: number;
  readonly output: number;
  readonly reasoning: number;
  /** US dollars. Absent when no note has a cost. */
  readonly cost?: number;
}

export interface ListedChat {
  readonly path: string;
  /** The product keeps it in the data folder. */
  readonly own: boolean;
  /** Empty when nothing has been said in it. */
  readonly title: string;
  /** When the file last changed, in epoch milliseconds. */
  readonly changed: number;
  readonly running: boolean;
  readonly pinned: boolean;
  readonly archived: boolean;
  readonly usage: TotalUsage;
  /** Why it cannot be read. */
  readonly problem?: string;
}

export interface ListQuery {
  /** The archive, in place of the other chats. */
  readonly archived?: boolean;
  /** Words that the title must hold, or the path of a chat in the workspace. */
  readonly filter?: string;
  readonly limit?: number;
  /** From the index alone: something to show while the files are checked. */
  readonly unchecked?: boolean;
}

export interface Listing<Chat = ListedChat> {
  readonly chats: readonly Chat[];
  /** How many there are without the limit. */
  readonly total: number;
}

/** A turn that holds every word of a query. */
export interface Hit {
  readonly path: string;
  readonly title: string;
  /** The turn's index among the chat's turns and summaries. */
  readonly turn: number;
  /** Counts from 1. */
  readonly line: number;
  readonly role: string;
  readonly excerpt: readonly [before: string, match: string, after: string];
}

export interface DeletedChat {
  readonly id: string;
  /** Where it lay. */
  readonly path: string;
  readonly title: string;
  /** In epoch milliseconds. */
  readonly deleted: number;
}

/** What a person can say about a chat in its preamble. */
export type Label =
  { readonly title: string } | { readonly pinned: boolean } | { readonly archived: boolean };

export interface HistoryLimits {
  readonly budgetMB?: number;
  readonly retentionDays?: number;
}
