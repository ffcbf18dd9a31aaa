import type { Edit } from "../../../chat/edit.ts";

/** An edit that remembers what it removed, so that it can be taken back. */
interface Splice {
  readonly from: number;
  readonly removed: string;
  readonly insert: string;
}

/** The splices of one change, from the end of the text to its start. */
export type Batch = readonly Splice[];

export function toBatch(before: string, edits: readonly Edit[]): Batch {
  return edits.map(({ from, to, insert }) => ({ from, removed: before.slice(from, to), insert }));
}

export function toEdit({ from, removed, insert }: Splice): Edit {
  return { from, to: from + removed.length, insert };
}

/** The edits that take a batch back, all against the text that it left. */
export function takeBack(batch: Batch): Edit[] {
  let growth = 0;
  return batch.toReversed().map(({ from, removed, insert }) => {
    const start = from + growth;
    growth += insert.length - removed.length;
    return { from: start, to: start + insert.length, insert: removed };
  });
}

/** The text as it was before the batch. */
export function textBefore(after: string, batch: Batch): string {
  const edits = takeBack(batch);
  const parts = edits.map(({ from, insert }, index) => after.slice(edits[index - 1]?.to, from) + insert);
  return parts.join("") + after.slice(edits.at(-1)?.to);
}

/** Reorders history so that `edit` comes before the batches it followed. Undefined if they overlap. */
export function moveBefore(
  batches: readonly Batch[],
  edit: Edit,
): { edit: Edit; batches: Batch[] } | undefined {
  const length = edit.to - edit.from;
  let from = edit.from;
  const moved: Batch[] = [];
  for (const batch of batches.toReversed()) {
    const splices: Splice[] = [];
    for (const splice of batch.toReversed()) {
      if (from + length <= splice.from) {
        splices.push({ ...splice, from: splice.from + edit.insert.length - length });
      } else if (from >= splice.from + splice.insert.length) {
        from += splice.removed.length - splice.insert.length;
        splices.push(splice);
      } else return undefined;
    }
    moved.unshift(splices.reverse());
  }
  return { edit: { from, to: from + length, insert: edit.insert }, batches: moved };
}
