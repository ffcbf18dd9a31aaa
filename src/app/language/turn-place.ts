import type { Block, Chat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { Failure } from "../../common/failure.ts";
import { userTurns } from "../review/user-turns.ts";
import type { TurnPlace } from "../transcript/edits.ts";
import { strings } from "../transcript/strings.ts";
import { shownTurns } from "../transcript/turn-view.ts";

/** The turn that `block` leads. A `Failure` when the block has been edited since an action was offered. */
export function turnPlace(chat: Chat, block: Block): TurnPlace {
  const { active } = splitQueue(chat);
  const leader = active.blocks[chat.blocks.indexOf(block)];
  const turns = shownTurns(active);
  const index = turns.findIndex((turn) => turn.block === leader);
  const turn = turns[index];
  if (!turn) throw new Failure(strings.turnChanged);
  return { index, turn };
}

/** The number by which a rewind knows this message. */
export function turnNumber(chat: Chat, message: Block): number {
  const { turn } = turnPlace(chat, message);
  return userTurns(chat).findIndex((known) => known.message === turn.block) + 1;
}
