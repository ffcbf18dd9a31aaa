import { bodyOf } from "../chat/body.ts";
import type { Block } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { readResult, resultText } from "../chat/results.ts";
import { type Pairing, pairResults, type Turn } from "../chat/turns.ts";
import type { ResultContent } from "../common/content.ts";
import { isNotBlank } from "../common/content.ts";
import type { CallPart, CallResult, Message, ReplyPart } from "./request.ts";
import type { Sources } from "./sources.ts";
import { asText } from "./text-protocol.ts";
import { wireName } from "./tool-names.ts";
import { userContent } from "./user-content.ts";

export interface MessageOptions {
  readonly model: string;
  /** Calls and results are written out as text. */
  readonly asText: boolean;
  /** Long results are left out. */
  readonly trimmed: boolean;
}

/** What these gave cannot simply be fetched again, or steers all that follows. */
const NEVER_TRIMMED = ["load_skill", "ask_user", "delegate"];
const LONGEST_UNTRIMMED = 300;
const TRIMMED: ResultContent = { type: "text", text: "[Left out to save space. Call again if you need it.]" };
const STEERING: ResultContent = {
  type: "text",
  text: "(Sent while you were working. Take it into account, and go on with the task.)",
};

const NO_RESULT: Omit<CallResult, "callId"> = {
  content: [{ type: "text", text: "Error: no result was recorded for this call, so it may not have run." }],
  isError: true,
};

/** `callsBefore` numbers the calls: the file has no ids, and these stay the same as the chat grows. */
export function turnMessages(
  turn: Turn,
  callsBefore: number,
  options: MessageOptions,
  sources: Sources,
): Message[] {
  const { block } = turn;
  const { answers, strays } = pairResults(turn);
  let messages: Message[] = [];
  if (block.role === "user") messages = userMessages(block, sources);
  if (block.role === "assistant") messages = replyMessages(block, answers, callsBefore, options, sources);
  if (options.asText) messages = messages.map(asText);
  // No provider takes a result without its call, but what it says may still matter.
  const unpaired = block.role === "tool_execute" ? [block, ...strays] : strays;
  if (unpaired.length === 0) return messages;
  const results = unpaired.map((result) => ({ callId: "", ...resultOf(result, sources) }));
  return [...messages, asText({ role: "results", results })];
}

function userMessages(block: Block, sources: Sources): Message[] {
  const parts = userContent(block, sources);
  if (bodyOf(block).note.steer) parts.push(STEERING);
  return parts.length > 0 ? [{ role: "user", parts }] : [];
}

function replyMessages(
  block: Block,
  answers: Pairing["answers"],
  callsBefore: number,
  options: MessageOptions,
  sources: Sources,
): Message[] {
  const words = wordsOf(block, options.model, sources);
  if (answers.length === 0)
    return words.some((part) => part.type !== "thinking") ? [{ role: "assistant", parts: words }] : [];
  const calls = answers.map(
    ({ call }, index): CallPart => ({
      type: "call",
      id: callId(callsBefore + index),
      name: options.asText ? call.name : wireName(call.name),
      arguments: call.arguments,
    }),
  );
  const results = answers.map(({ call, result }, index) => {
    const { content, isError } = result ? resultOf(result, sources) : NO_RESULT;
    const trimmed = options.trimmed && !NEVER_TRIMMED.includes(call.name) && isLong(content);
    return { callId: callId(callsBefore + index), content: trimmed ? [TRIMMED] : content, isError };
  });
  return [
    { role: "assistant", parts: [...words, ...calls] },
    { role: "results", results },
  ];
}

function isLong(content: readonly ResultContent[]): boolean {
  return content.some((part) => part.type !== "text" || part.text.length > LONGEST_UNTRIMMED);
}

// Nine letters and digits, which is all that Mistral accepts.
function callId(number: number): string {
  return `call${(number + 1).toString(36).padStart(5, "0")}`;
}

function wordsOf(block: Block, model: string, sources: Sources): ReplyPart[] {
  return readReply(block)
    .pieces.filter((piece) => (piece.type === "text" ? isNotBlank(piece) : piece.signed?.model === model))
    .map((piece) =>
      piece.type === "thinking" && piece.signed
        ? { type: "thinking", text: piece.text, signature: sources.signature(piece.signed.key, piece.text) }
        : piece,
    );
}

function resultOf(block: Block, sources: Sources): Omit<CallResult, "callId"> {
  const { pieces, isError } = readResult(block);
  const content = pieces
    .map((piece): ResultContent => {
      const asset = piece.type === "link" ? sources.asset(piece.target) : undefined;
      return asset ?? { type: "text", text: resultText({ pieces: [piece] }) };
    })
    .filter(isNotBlank);
  return { content: content.length > 0 ? content : [{ type: "text", text: "(no output)" }], isError };
}
