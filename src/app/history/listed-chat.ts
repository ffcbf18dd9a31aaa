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
  readonly usage: TotalUsage;
  /** Why it cannot be read. */
  readonly problem?: string;
}
