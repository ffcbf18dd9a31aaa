import { formatTodos, todosOf } from "../../agent/todos.ts";
import { summaryBlock } from "../../chat/blocks.ts";
import { bodyOf, readProse } from "../../chat/body.ts";
import { applyEdit } from "../../chat/edit.ts";
import { blockMarker } from "../../chat/markers.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import { sentMessages, splitQueue } from "../../chat/queue.ts";
import { readReply, replyText } from "../../chat/reply.ts";
import { readResult, resultText } from "../../chat/results.ts";
import { inContext, pairResults, turnsOf } from "../../chat/turns.ts";
import { clip } from "../../common/clip.ts";
import { readChat, settingsOf } from "../chat-settings.ts";
import { titleOf } from "../history/facts.ts";
import { strings } from "../history/strings.ts";
import { createOwnChat } from "../own-chats.ts";
import { withInheritedPreamble } from "./inherit.ts";

/** Characters for each part. With their headings they stay under 10,000. */
const ROOM = {
  goal: 1500,
  earlier: 1500,
  requests: 1200,
  decisions: 2500,
  files: 900,
  failures: 1000,
  open: 1000,
};

/** Starts a new chat from a summary of this one, which is neither copied nor changed. Returns its path. */
export function handOff(roots: readonly string[], sourcePath: string, sourceText: string): string {
  const source = readChat(sourceText);
  const text = `${summaryBlock(handoffSummary(source), { from: sourcePath })}\n${blockMarker("user")}`;
  return createOwnChat(roots, withInheritedPreamble(withTitle(text, titleOf(source)), settingsOf(source)));
}

/** The first message of the new chat is often only "go on", which would be no name for it. */
function withTitle(text: string, sourceTitle: string): string {
  if (sourceTitle === "") return text;
  const title = sourceTitle.startsWith(strings.continued) ? sourceTitle : strings.continued + sourceTitle;
  return applyEdit(text, setPreambleValue(text, "title", title));
}

/** Made without a model, from what the file itself records. */
function handoffSummary(whole: Chat): string {
  const { active: chat, queue } = splitQueue(whole);
  const turns = turnsOf(chat.blocks);
  const blocksOf = (role: Block["role"]): Block[] =>
    turns.flatMap(({ block }) => (block.role === role ? block : []));
  const [goal = "", ...requests] = blocksOf("user").map(readProse);
  const { summary } = inContext(chat);
  const replies = blocksOf("assistant").map(readReply);
  const conclusions = replies.filter(
    (reply, index) => reply.calls.length === 0 || index === replies.length - 1,
  );
  const answers = turns.flatMap((turn) => pairResults(turn).answers);
  const files = answers.flatMap(({ result }) => (result ? (bodyOf(result).note.files ?? []) : []));
  const failures = answers.flatMap(({ call, result }) =>
    result && readResult(result).isError
      ? `${call.name} ${clip(JSON.stringify(call.arguments), 120)}: ${clip(resultText(readResult(result)), 200)}`
      : [],
  );
  const open = [
    formatTodos(todosOf(chat).filter(({ state }) => state !== "done")),
    ...sentMessages(queue).map(({ text }) => `Queued: ${text}`),
  ];
  const parts = {
    Goal: clip(goal, ROOM.goal),
    Earlier: clip(summary ? readProse(summary) : "", ROOM.earlier),
    "Later requests": latest(requests, ROOM.requests),
    "Decisions and findings": latest(conclusions.map(replyText), ROOM.decisions),
    "Files changed": clip([...new Set(files.map(String))].join(", "), ROOM.files),
    Failures: latest(failures, ROOM.failures),
    "Open todos": clip(open.join("\n").trim(), ROOM.open),
  };
  const sections = Object.entries(parts).flatMap(([title, text]) => (text ? `### ${title}\n${text}` : []));
  return ["This task comes from an earlier chat. search_history looks up its messages.", ...sections].join(
    "\n\n",
  );
}

/** As many of the last items as fit. The very last may take half of the room. */
function latest(items: readonly string[], room: number): string {
  const kept: string[] = [];
  let left = room;
  for (const item of items.filter((text) => text !== "").reverse()) {
    const line = `- ${clip(item, room / (kept.length === 0 ? 2 : 5))}`;
    left -= line.length + 1;
    if (left < 0) break;
    kept.unshift(line);
  }
  return kept.join("\n");
}
