import { bodyOf, isBlank, tidy } from "../../chat/body.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { sha256 } from "../../common/hash.ts";
import type { Snapshots } from "../../storage/snapshots.ts";

interface Invocations {
  /** Resolves to the names invoked by the messages that have no reply yet. */
  load(chat: Chat): Promise<string[]>;
  instructions(block: Block): string | undefined;
}

/** The `name` of a message that begins with `/name`. */
export function invokedName(text: string): string | undefined {
  return /^\s*\/([^\s/]+)(?:\s|$)/.exec(text)?.[1];
}

/**
 * A skill is read when the message that invokes it is sent. From then on a snapshot stands for it, as for an
 * attachment, so that editing, adding or removing a skill changes no history.
 */
export function invocations(
  snapshots: Snapshots,
  read: (name: string) => Promise<string | undefined>,
): Invocations {
  const loaded = new WeakMap<Block, string | undefined>();

  async function instructionsFor(name: string, key: string, answered: boolean): Promise<string | undefined> {
    const sent = answered ? snapshots.get(key) : undefined;
    if (sent !== undefined) return typeof sent === "string" ? undefined : sent.toString();
    const text = await read(name);
    snapshots.set(key, text === undefined ? "No such skill" : Buffer.from(text));
    return text;
  }

  return {
    instructions: (block) => loaded.get(block),
    async load({ blocks }): Promise<string[]> {
      const lastReply = blocks.findLastIndex((block) => block.role === "assistant" && !isBlank(block));
      const repeats = new Map<string, number>();
      const unanswered: string[] = [];
      for (const [index, block] of blocks.entries()) {
        // A sub-task's first message is a model's, which may not reach every skill as a person can.
        const isFromPerson = block.role === "user" && bodyOf(block).note.parent === undefined;
        const name = isFromPerson ? invokedName(bodyOf(block).text) : undefined;
        if (name === undefined) continue;
        const words = tidy(bodyOf(block).text);
        repeats.set(words, (repeats.get(words) ?? 0) + 1);
        if (!loaded.has(block)) {
          const key = `skill ${sha256(words)} ${repeats.get(words)}`;
          loaded.set(block, await instructionsFor(name, key, index < lastReply));
        }
        if (index > lastReply && loaded.get(block) !== undefined) unanswered.push(name);
      }
      return unanswered;
    },
  };
}
