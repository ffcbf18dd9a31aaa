import type { Block } from "../../chat/parse.ts";
import type { Turn } from "../../chat/turns.ts";

/** No id is given twice, so one from an earlier showing, or from another chat, can name no turn here. */
let lastId = 0;

/** Names turns so that a view keeps what is opened and selected in them while the file changes. */
export class TurnIds {
  private readonly ids = new WeakMap<Block, number>();

  of({ block }: Turn): number {
    const id = this.ids.get(block) ?? ++lastId;
    this.ids.set(block, id);
    return id;
  }

  /** A block that was read anew takes the id of the one that it replaced: the same text, else the next in line. */
  carryOver(before: readonly Turn[], now: readonly Turn[]): void {
    const present = new Set(now.map(({ block }) => block));
    let gone = before.filter(({ block }) => !present.has(block) && this.ids.has(block));
    const earlier = new Set(before.map(({ block }) => block));
    const fresh = now.filter(({ block }) => !earlier.has(block)).reverse();
    for (const keyOf of [(block: Block) => block.raw.trimEnd(), (block: Block) => block.role]) {
      if (gone.length === 0) return;
      const candidates = new Map<string, Block[]>();
      for (const { block } of fresh.filter(({ block }) => !this.ids.has(block))) {
        const alike = candidates.get(keyOf(block)) ?? [];
        alike.push(block);
        candidates.set(keyOf(block), alike);
      }
      gone = gone.filter((turn) => {
        const replacement = candidates.get(keyOf(turn.block))?.pop();
        if (!replacement) return true;
        this.ids.set(replacement, this.of(turn));
        // The block above a queue is a copy, and the original comes back when the queue goes.
        this.ids.delete(turn.block);
        return false;
      });
    }
  }
}
