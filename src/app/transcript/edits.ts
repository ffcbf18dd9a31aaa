import { appendBlock, userBody, withLineEnds } from "../../chat/blocks.ts";
import { bodyOf } from "../../chat/body.ts";
import { applyEdit, type Edit, editBetween } from "../../chat/edit.ts";
import { blockMarker } from "../../chat/markers.ts";
import { type Block, blockStart, type Chat, textOfChat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { readReply } from "../../chat/reply.ts";
import { ReplyFormatter } from "../../chat/reply-formatter.ts";
import { pairResults, type Turn } from "../../chat/turns.ts";
import { Failure } from "../../common/failure.ts";
import { readChat } from "../chat-settings.ts";
import { strings } from "./strings.ts";
import { blocksOf, isModelTurn, readMessage, shownTurns } from "./turn-view.ts";

/** A turn as a person saw it, and its index among the turns. */
export interface TurnPlace {
  readonly index: number;
  readonly turn: Turn;
}

/** A turn in the chat at hand. It reaches from its marker to the end of its last result. */
interface Found {
  /** The chat less its queue. */
  readonly active: Chat;
  readonly turn: Turn;
  readonly blocks: readonly Block[];
  readonly from: number;
  readonly to: number;
}

/** Plans an edit on the chat as it is shown, which may have gained the marker of its first question. */
export function planOnText(text: string, plan: (chat: Chat) => Edit): Edit {
  const chat = readChat(text);
  return editBetween(text, applyEdit(textOfChat(chat), plan(chat)));
}

/** Adds to the message that is being written, or starts one. */
export function appendToMessage(chat: Chat, body: string): Edit {
  const last = chat.blocks.at(-1);
  if (last?.role !== "user") return appendBlock(chat, "user", body);
  const insert = withLineEnds(chat, (last.raw.endsWith("\n") ? "" : "\n") + body);
  return { from: chat.length, to: chat.length, insert };
}

/** Gives a turn other words, taken literally. Its attachments, thinking, calls and notes stay. */
export function rewordTurn(chat: Chat, place: TurnPlace, text: string): Edit {
  const { turn, from } = find(chat, place);
  const { raw, role } = turn.block;
  const body = isModelTurn(turn) ? replyBody(turn, text) : messageBody(turn.block, text);
  const marker = blockMarker(role === "tool_execute" ? "assistant" : role);
  const gap = /(?:\n\r?\n|\r\r)$/.test(raw.slice(-3)) ? "\n" : "";
  return { from, to: from + raw.length, insert: withLineEnds(chat, marker + body + gap) };
}

/** Takes a turn out with its results. System and settings blocks among them stay. */
export function deleteTurn(chat: Chat, place: TurnPlace): Edit {
  const { blocks, from, to } = find(chat, place);
  const emptyMessage = to === chat.length ? withLineEnds(chat, blockMarker("user")) : "";
  return { from, to, insert: instructionsIn(blocks.slice(1)) + emptyMessage };
}

/** Leaves the chat ready for the model to answer anew: after a message, or in place of a reply. */
export function retryTurn(chat: Chat, place: TurnPlace): Edit {
  const { turn, from, active } = find(chat, place);
  const isMessage = turn.block.role === "user";
  const below = active.blocks.slice(active.blocks.indexOf(turn.block) + 1);
  const start = isMessage ? from + turn.block.raw.length : from;
  // Without its own marker, the new reply would be taken for more of the one above.
  const marker = isMessage ? "" : withLineEnds(chat, blockMarker("assistant"));
  return { from: start, to: active.length, insert: instructionsIn(below) + marker };
}

function find(chat: Chat, { index, turn: seen }: TurnPlace): Found {
  const { active } = splitQueue(chat);
  const turn = shownTurns(active)[index];
  if (turn?.block.raw.trimEnd() !== seen.block.raw.trimEnd()) throw new Failure(strings.turnChanged);
  const first = active.blocks.indexOf(turn.block);
  const end = active.blocks.indexOf(blocksOf(turn).at(-1) ?? turn.block) + 1;
  const blocks = active.blocks.slice(first, end);
  return { active, turn, blocks, from: blockStart(active, first), to: blockStart(active, end) };
}

function instructionsIn(blocks: readonly Block[]): string {
  const instructions = blocks.filter(({ role }) => role === "system" || role === "settings");
  return instructions.map(({ raw }) => (/[\r\n]$/.test(raw) ? raw : `${raw}\n`)).join("");
}

function messageBody(block: Block, text: string): string {
  const links = readMessage(block).attachments.map(({ path }) => path);
  return userBody(text, links, bodyOf(block).note);
}

function replyBody(turn: Turn, text: string): string {
  const formatter = new ReplyFormatter();
  const thinking = readReply(turn.block).pieces.map((piece) =>
    piece.type === "thinking"
      ? formatter.add("thinking", piece.text) + (piece.signed ? formatter.sign(piece.signed) : "")
      : "",
  );
  // In today's spelling, an old call that never ran would run.
  const calls = pairResults(turn).answers.flatMap(({ call, result }) => (call.old && !result ? [] : call));
  return thinking.join("") + formatter.add("text", text) + formatter.end(calls, bodyOf(turn.block).note);
}
