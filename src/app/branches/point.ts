import { isBlank } from "../../chat/body.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { Failure, SettingsFailure } from "../../common/failure.ts";
import { strings } from "./strings.ts";

/** Finds, in the chat as it stands at that moment, the index of a block of the turn to branch at. */
export type BranchPoint = (chat: Chat) => number;

/** The turn of a block that a view shows. */
export function pointAt(seen: Chat, block: Block): BranchPoint {
  const twinsIn = ({ blocks }: Chat): Block[] =>
    blocks.filter(({ raw }) => raw.trimEnd() === block.raw.trimEnd());
  const ordinal = twinsIn(seen).indexOf(block);
  return (chat) => {
    const found = twinsIn(chat).at(ordinal);
    if (!found) throw new Failure(strings.turnChanged);
    return chat.blocks.indexOf(found);
  };
}

/** The end of the answer to the user's message of this number, counted from 1. */
export function pointAfterMessage(number: number): BranchPoint {
  return ({ blocks }) => {
    const messages = blocks.flatMap((block, index) => (isMessage(block) ? index : []));
    if (number > messages.length) throw new SettingsFailure(strings.noSuchTurn(number, messages.length));
    return blocks.slice(0, messages[number]).findLastIndex(isConversation);
  };
}

/** The message that the turn at `point` is, or answers. */
export function pointAtMessage(point: BranchPoint): BranchPoint {
  return (chat) => {
    const index = chat.blocks.slice(0, point(chat) + 1).findLastIndex(isMessage);
    if (index < 0) throw new Failure(strings.noMessage);
    return index;
  };
}

/** How many blocks a branch keeps: a reply is never parted from its results. */
export function keptBlocks(chat: Chat, point: BranchPoint): number {
  const below = point(chat) + 1;
  const rest = chat.blocks.slice(below);
  const next = rest.findIndex((block) => isConversation(block) && block.role !== "tool_execute");
  return below + rest.slice(0, next < 0 ? undefined : next).findLastIndex(isConversation) + 1;
}

function isMessage(block: Block): boolean {
  return block.role === "user" && !isBlank(block);
}

function isConversation(block: Block): boolean {
  return block.role !== "system" && block.role !== "settings" && !isBlank(block);
}
