import { withLineEnds } from "../../chat/blocks.ts";
import { bodyOf, isBlank } from "../../chat/body.ts";
import type { Call } from "../../chat/calls.ts";
import { escapeLinks } from "../../chat/links.ts";
import { blockMarker } from "../../chat/markers.ts";
import { type Note, noteLine } from "../../chat/notes.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { readReply, replyText } from "../../chat/reply.ts";
import { ReplyFormatter } from "../../chat/reply-formatter.ts";
import { formatResult, readResult } from "../../chat/results.ts";
import { pairResults, type Turn, turnsOf } from "../../chat/turns.ts";
import type { Assets } from "../../storage/assets.ts";
import { relativesIn } from "../branches/links.ts";
import { stepView, subjectOf } from "../transcript/steps.ts";
import type { Outcome } from "../transcript/view.ts";

const DETAIL = { cached: undefined, reasoning: undefined, exact: undefined, chat: undefined };

/**
 * The chat less its thinking, token detail, and tool input and output. Each step keeps its subject, its
 * outcome in a line and its note. Links become plain text, so that nothing is read in their place.
 */
export function slimText(chat: Chat, assets: Assets): string {
  const replaced = new Map(turnsOf(chat.blocks).flatMap((turn) => slimTurn(turn, assets)));
  const blocks = chat.blocks.map((block) => {
    const text = replaced.get(block);
    if (text !== undefined) return withLineEnds(chat, text);
    return block.role === "user" ? escapeLinks(block.raw) : block.raw;
  });
  return chat.head + blocks.join("");
}

/** The results are spelled with their reply, in the order of its calls. */
function slimTurn(turn: Turn, assets: Assets): [Block, string][] {
  const { block } = turn;
  if (block.role !== "assistant" || isBlank(block) || bodyOf(block).note.slim) return [];
  const answers = pairResults(turn).answers.flatMap(({ call, result }) => (result ? { call, result } : []));
  const formatter = new ReplyFormatter();
  // With no words, the block would no longer count as a reply.
  const words = replyText(readReply(block)) || (answers.length > 0 ? "" : "…");
  const calls = answers.map(({ call }) => slimCall(call));
  const reply = formatter.add("text", words) + formatter.end(calls, slimNote(block));
  const results = answers.map((answer, index) => {
    const text = `[Details removed] ${summaryOf(stepView(answer, index, assets).outcome)}`.trimEnd();
    const { isError } = readResult(answer.result);
    const body = formatResult({ pieces: [{ type: "text", text }], isError }, slimNote(answer.result));
    return `${blockMarker("tool_execute")}${body}${branchNotes(answer.result)}\n`;
  });
  const text = `${blockMarker("assistant")}${reply}${branchNotes(block)}\n${results.join("")}`;
  return [[block, text], ...answers.map(({ result }): [Block, string] => [result, ""])];
}

function slimCall(call: Call): Call {
  const subject = subjectOf(call);
  return { name: call.name, arguments: subject ? { [subject.key]: subject.text } : {} };
}

function slimNote(block: Block): Note {
  return { ...bodyOf(block).note, ...DETAIL, branch: undefined, slim: true };
}

/** A turn has a note for each of its branches. */
function branchNotes(block: Block): string {
  return relativesIn(block)
    .map(({ kind, path }) => (kind === "branch" ? noteLine({ branch: path }) : ""))
    .join("");
}

function summaryOf(outcome: Outcome): string {
  if (outcome.kind === "lines") return `${outcome.count} lines`;
  if (outcome.kind === "changed") return `+${outcome.added} -${outcome.removed}`;
  return "text" in outcome ? outcome.text : outcome.kind;
}
