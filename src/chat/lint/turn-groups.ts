import { bodyOf, isBlank } from "../body.ts";
import type { Block } from "../parse.ts";

/** A turn's first block and all below it, up to the next turn. What is known of it holds until it is edited. */
interface TurnGroup {
  readonly blocks: readonly Block[];
}

/** Returns what splits a chat into turn groups, reading only those that differ from the last time. */
export function turnGroupReader<T extends TurnGroup>(
  read: (blocks: readonly Block[], isLast: boolean) => T,
): (blocks: readonly Block[]) => readonly T[] {
  let known: readonly Block[] = [];
  let groups: readonly T[] = [];
  return (blocks) => {
    const shorter = Math.min(known.length, blocks.length);
    let same = 0;
    while (same < shorter && known[same] === blocks[same]) same++;
    let sameAtEnd = 0;
    while (
      same + sameAtEnd < shorter &&
      known[known.length - 1 - sameAtEnd] === blocks[blocks.length - 1 - sameAtEnd]
    )
      sameAtEnd++;

    // A group stands if the block below it is the same too. The first one may not begin with a turn.
    const sizeAt = (index: number): number => groups[index]?.blocks.length ?? Infinity;
    let [first, above] = [0, 0];
    while (above + sizeAt(first) < same) above += sizeAt(first++);
    let [end, below] = [groups.length, 0];
    while (end > first + 1 && below + sizeAt(end - 1) <= sameAtEnd) below += sizeAt(--end);

    const fresh = split(blocks.slice(above, blocks.length - below));
    const reread = fresh.map((part, index) => read(part, below === 0 && index === fresh.length - 1));
    known = blocks;
    groups = groups.slice(0, first).concat(reread, groups.slice(end));
    return groups;
  };
}

/** A message in the queue is no turn yet. */
export function isQueued(block: Block): boolean {
  return bodyOf(block).note.queued !== undefined;
}

function split(blocks: readonly Block[]): Block[][] {
  const parts: Block[][] = [];
  for (const block of blocks) {
    const startsTurn =
      (block.role === "user" || block.role === "assistant") && !isBlank(block) && !isQueued(block);
    if (startsTurn || parts.length === 0) parts.push([]);
    parts.at(-1)?.push(block);
  }
  return parts;
}
