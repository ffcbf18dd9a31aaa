import { win32 } from "node:path";
import { bodyOf, isBlank, readPiece } from "../../chat/body.ts";
import { findCalls } from "../../chat/calls.ts";
import { unescapeMarkers } from "../../chat/markers.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { readReply, splitSections, textsAround } from "../../chat/reply.ts";
import { readResult, resultText } from "../../chat/results.ts";
import { pairResults, type Turn, turnsOf } from "../../chat/turns.ts";
import { asString } from "../../common/json.ts";
import { linksOf } from "../../prompt/user-content.ts";
import type { Assets } from "../../storage/assets.ts";
import { relativesIn } from "../branches/links.ts";
import { stepView } from "./steps.ts";
import type { Draft, Part, ReplyTotal, TurnView } from "./view.ts";

export function turnView(id: number, turn: Turn, assets: Assets, total?: ReplyTotal): TurnView {
  const { block } = turn;
  const relatives = blocksOf(turn).flatMap(relativesIn);
  const { note } = bodyOf(block);
  if (block.role === "user" || block.role === "summary" || block.role === "system")
    return { id, relatives, role: block.role, steers: note.steer === true, ...readMessage(block) };
  return {
    id,
    relatives,
    role: "assistant",
    parts: partsOf(turn, assets),
    closed: Object.keys(note).length > 0,
    stop: asString(note.stop),
    total,
  };
}

/** The turns of the conversation, and among them all else that the model reads. */
export function shownTurns({ blocks }: Chat): Turn[] {
  const spoken = new Map(turnsOf(blocks).map((turn) => [turn.block, turn]));
  return blocks.flatMap((block) =>
    (block.role === "summary" || block.role === "system") && !isBlank(block)
      ? { block, results: [] }
      : (spoken.get(block) ?? []),
  );
}

export function isModelTurn(turn: Turn | undefined): boolean {
  return turn?.block.role === "assistant" || turn?.block.role === "tool_execute";
}

export function blocksOf({ block, results }: Turn): Block[] {
  return [block, ...results];
}

/** The words of a user block, less the links that stand alone below them, and every file that it brings. */
export const readMessage = perBlock((block): Draft => {
  const { text: body, exact } = bodyOf(block);
  const links = block.role === "user" ? linksOf(block) : [];
  let text = unescapeMarkers(body);
  const attached = new Set(links.filter((link) => link.certain));
  for (const link of links.toReversed()) {
    const start = text.lastIndexOf("\n", link.start) + 1;
    if (!/^!?$/.test(text.slice(start, link.start)) || text.slice(link.end).trim() !== "") break;
    text = text.slice(0, text.endsWith("\n\n", start) ? start - 2 : start);
    attached.add(link);
  }
  const paths = new Set(links.filter((link) => attached.has(link)).map(({ target }) => target));
  return {
    text: readPiece(text, exact),
    attachments: [...paths].map((path) => ({ path, name: win32.basename(path) })),
  };
});

function partsOf(turn: Turn, assets: Assets): Part[] {
  const { block } = turn;
  const { answers, strays } = pairResults(turn);
  const steps = answers.map((answer, index) => stepView(answer, index, assets));
  const isReply = block.role === "assistant";
  const pieces = isReply ? readReply(block).pieces.map(({ type, text }): Part => ({ type, text })) : [];
  const order = steps.length > 0 ? orderOf(block) : [];
  const inOrder = order.flatMap((kind) => (kind === "call" ? steps : pieces).shift() ?? []);
  // A result that answers no call is sent as text, and so is shown as text.
  const loose = [...(isReply ? [] : [block]), ...strays].map(
    (result): Part => ({ type: "text", text: resultText(readResult(result)) }),
  );
  return [...inOrder, ...pieces, ...steps, ...loose].filter(
    (part) => part.type === "step" || part.text !== "",
  );
}

/** A reply that another tool wrote may have text between its calls. */
function orderOf(block: Block): ("piece" | "call")[] {
  return splitSections(bodyOf(block).text).flatMap(({ name, text }) => {
    if (name !== "text") return name === "thinking" ? "piece" : [];
    const calls = findCalls(text);
    return textsAround(text, calls).flatMap((between, index) => [
      ...(between.trim() === "" ? [] : ["piece" as const]),
      ...(index < calls.length ? ["call" as const] : []),
    ]);
  });
}
