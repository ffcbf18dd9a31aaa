import { addSpending } from "../../agent/spending.ts";
import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import { nextStep } from "../../chat/next-step.ts";
import type { Chat } from "../../chat/parse.ts";
import { readHead } from "../../chat/preamble.ts";
import { sentMessages, splitQueue } from "../../chat/queue.ts";
import { messageOf } from "../../common/failure.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { readChat } from "../chat-settings.ts";
import { withoutContext } from "../context-chat.ts";
import { isTemplate } from "../templates/folders.ts";
import type { TotalUsage } from "./view.ts";

const FIRST_WORDS = /^.{0,100}/u;
const MENTION = /(?<![\w.+-])@\S/;
/** A message lists its attachments in a last paragraph of links, which would repeat its mentions. */
const ATTACHMENTS = /\n(?:\n!?\[[^[\]\n]*\]\((?:<[^<>\n]*>|[^()\n]*)\))+$/;

/** What the list and the limits need to know of a chat. A flag is absent when false, to keep the index small. */
export interface ChatFacts {
  readonly title: string;
  readonly usage: TotalUsage;
  readonly pinned?: true;
  readonly archived?: true;
  readonly unlisted?: true;
  readonly slimmable?: true;
  /** Its preamble has a fault, below which a flag may stand unread. */
  readonly badPreamble?: true;
  readonly problem?: string;
}

export function readFacts(path: string): ChatFacts {
  try {
    const chat = readChat(readChatText(path));
    return {
      title: titleOf(chat),
      usage: usageOf(chat),
      pinned: hasFlag(chat, "pinned") || undefined,
      archived: hasFlag(chat, "archived") || undefined,
      unlisted: !isListed(path, chat) || undefined,
      slimmable: isSlimmable(chat) || undefined,
      badPreamble: readHead(chat.head).fault ? true : undefined,
    };
  } catch (error) {
    return { title: "", usage: usageOf({ blocks: [] }), problem: messageOf(error) };
  }
}

/** The preamble's `title`, else the first words that the user said. */
export function titleOf({ head, blocks }: Chat): string {
  const named = readHead(head).entries.findLast(({ key, value }) => key === "title" && value.trim());
  const question = blocks.find((block) => block.role === "user" && withoutContext(readProse(block)));
  const said = question ? withoutContext(readProse(question)).slice(0, 2000) : "";
  const words = named?.value ?? withoutMarkup(MENTION.test(said) ? said.replace(ATTACHMENTS, "") : said);
  return FIRST_WORDS.exec(words.replace(/\s+/g, " ").trim())?.[0] ?? "";
}

/** A delegated task is reached through the chat that gave it, and counted there. A template is no conversation. */
export function isListed(path: string, { blocks: [first] }: Chat): boolean {
  const isDelegated = first !== undefined && bodyOf(first).note.parent !== undefined;
  return !isDelegated && !isTemplate(path);
}

function hasFlag({ head }: Chat, flag: "pinned" | "archived"): boolean {
  const entry = readHead(head).entries.findLast(({ key, value }) => key === flag && value.trim());
  return entry?.value.trim().toLowerCase() === "true";
}

/** It is finished, and has a reply that is not yet slimmed. */
function isSlimmable(chat: Chat): boolean {
  const { active, queue } = splitQueue(chat);
  return (
    chat.blocks.some((block) => block.role === "assistant" && !isBlank(block) && !bodyOf(block).note.slim) &&
    sentMessages(queue).length === 0 &&
    nextStep(active).kind === "idle"
  );
}

export function withoutMarkup(text: string): string {
  return text.replace(/!?\[([^[\]\n]*)\]\([^()\n]*\)/g, "$1").replace(/^#+ /gm, "");
}

/** Of every block, since the result of a delegated task carries that chat's usage. */
export function usageOf({ blocks }: Pick<Chat, "blocks">): TotalUsage {
  const spent = addSpending(blocks.map((block) => bodyOf(block).note));
  const { in: input = 0, cached = 0, out: output = 0, reasoning = 0, cost } = spent;
  return { input, cached, output, reasoning, ...(cost && { cost }) };
}
