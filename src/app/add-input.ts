import type { LiveChat } from "../agent/live-chat.ts";
import { appendBlock, isEmpty, userBody, WAITING_NOTE } from "../chat/blocks.ts";
import { tidy } from "../chat/body.ts";
import type { Edit } from "../chat/edit.ts";
import { nextStep } from "../chat/next-step.ts";
import { type Chat, textOfChat } from "../chat/parse.ts";
import { missingUserMarker, setPreambleValue } from "../chat/preamble.ts";
import { admitEdit } from "../chat/queue-edits.ts";
import { lastTurn } from "../chat/turns.ts";
import { relativeLink } from "../common/paths.ts";
import { isPreambleKey } from "../config/preamble.ts";
import type { RunOptions } from "./run-options.ts";
import { strings } from "./strings.ts";

/** Writes what a run was started with. It comes first, so that a wrong setting loses no message. */
export async function addInput(live: LiveChat, chatPath: string, options: RunOptions): Promise<void> {
  await live.change((chat) => missingUserMarker(chat, isPreambleKey));
  if (options.executePlan) await live.change((chat) => setPreambleValue(textOfChat(chat), "mode", "agent"));
  const message =
    options.message ?? (options.executePlan ? { text: strings.runThePlan, attachments: [] } : undefined);
  if (!message) return live.change(markWaiting);
  // What was said to the stopped task came first, and must not overrule this.
  await live.changeQueue((chat) => admitEdit(chat, ({ lane }) => lane === "steer" || lane === "sorting"));
  const links = message.attachments.map((path) => relativeLink(chatPath, path));
  const body = userBody(message.text, links);
  await live.change((chat) => (awaitsReplyTo(chat, body) ? undefined : appendBlock(chat, "user", body)));
}

/** chat.md would run the call above an empty last `tool_execute` block unasked. */
function markWaiting(chat: Chat): Edit | undefined {
  const last = chat.blocks.at(-1);
  const exposed = last?.role === "tool_execute" && isEmpty(last) && nextStep(chat).kind === "call";
  return exposed ? appendBlock(chat, "tool_execute", WAITING_NOTE) : undefined;
}

/** So that sending a message again, after a missing key or a dead server, does not say it twice. */
function awaitsReplyTo(chat: Chat, body: string): boolean {
  const last = lastTurn(chat)?.block;
  return last?.role === "user" && tidy(last.raw.slice(last.bodyStart)) === tidy(body);
}
