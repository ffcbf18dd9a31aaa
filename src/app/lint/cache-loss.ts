import { bodyOf, isBlank, readPiece } from "../../chat/body.ts";
import type { Finding } from "../../chat/lint/finding.ts";
import { lineAt } from "../../chat/lint/scan.ts";
import { type Block, blockStart, type Chat } from "../../chat/parse.ts";
import { readHead } from "../../chat/preamble.ts";
import { inContext } from "../../chat/turns.ts";
import { strings } from "./strings.ts";

/** The keys that choose the model, or change the system prompt, the tools or the thinking. */
const REQUEST_KEYS = [
  "selectedConfig",
  "model",
  "openaiApi",
  "mode",
  "skills",
  "mcpOff",
  "reasoningEffort",
  "maxThinkingTokens",
];

/**
 * Where the edits since `sent` end the provider's cache, as a finding in `chat`. `sent` is the chat as its
 * last run left it, and `chat` should come from it by `reparse`. Notes, ignored whitespace, the last reply
 * and what follows it cost nothing.
 */
export function cacheLoss(sent: Chat, chat: Chat): Finding | undefined {
  const lastReply = sent.blocks.findLast((block) => block.role === "assistant" && !isBlank(block));
  const before = blocksInContext(sent);
  const end = lastReply ? before.lastIndexOf(lastReply) : -1;
  if (end < 0) return undefined;
  const cached = inputTokens(lastReply);
  const lossAt = (block: Block | undefined, message: string, kept: number): Finding => {
    const from = block ? blockStart(chat, chat.blocks.indexOf(block)) : 0;
    const to = from + lineAt(block?.raw ?? (chat.head || (chat.blocks[0]?.raw ?? "")), 0).to;
    const price = cached > kept ? ` ${strings.resent(cached - kept)}` : "";
    return { code: "cache-loss", severity: "info", from, to, message: message + price };
  };

  if (sent.head !== chat.head && requestSettings(sent) !== requestSettings(chat))
    return lossAt(undefined, strings.wholeCacheLoss, 0);
  const [was, is] = [systemBlocks(sent), systemBlocks(chat)];
  const changed = is.find((block, index) => !hasSameText(block, was[index]));
  if (changed || was.length > is.length) return lossAt(changed, strings.wholeCacheLoss, 0);

  const after = blocksInContext(chat);
  for (let [old, now] = [0, 0]; old < end && now < after.length; ) {
    const [one, other] = [before[old], after[now]];
    if (one === other || hasSameText(one, other)) {
      old++;
      now++;
    } else if (!isSent(one)) old++;
    else if (!isSent(other)) now++;
    else {
      const lastKept = before.slice(0, old + 1).findLast((block) => block.role === "assistant");
      return lossAt(other, strings.cacheLoss, inputTokens(lastKept));
    }
  }
  return undefined;
}

function blocksInContext(chat: Chat): readonly Block[] {
  const { summary, blocks } = inContext(chat);
  return summary ? [summary, ...blocks] : blocks;
}

function systemBlocks({ blocks }: Chat): Block[] {
  return blocks.filter((block) => block.role === "system" && !isBlank(block));
}

function isSent(block: Block | undefined): boolean {
  return block !== undefined && block.role !== "system" && block.role !== "settings" && !isBlank(block);
}

function hasSameText(one: Block | undefined, other: Block | undefined): boolean {
  const words = (block: Block): string => readPiece(bodyOf(block).text, bodyOf(block).exact);
  return one === other || (!!one && !!other && one.role === other.role && words(one) === words(other));
}

function inputTokens(reply: Block | undefined): number {
  const tokens = reply && bodyOf(reply).note.in;
  return typeof tokens === "number" ? tokens : 0;
}

function requestSettings({ head }: Chat): string {
  const { entries } = readHead(head);
  return JSON.stringify(
    REQUEST_KEYS.map((name) => entries.findLast(({ key, value }) => key === name && value)?.value),
  );
}
