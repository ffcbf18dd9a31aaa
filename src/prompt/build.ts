import { bodyOf, readProse } from "../chat/body.ts";
import type { Block, Chat } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { inContext, type Turn, turnsOf } from "../chat/turns.ts";
import type { Content, ToolSpec } from "../common/content.ts";
import { memoized } from "../common/memo.ts";
import { continuationRequest } from "./continuation.ts";
import { type MessageOptions, turnMessages } from "./messages.ts";
import { type Message, type ModelRequest, userMessage } from "./request.ts";
import type { Sources } from "./sources.ts";
import { textProtocolPrompt } from "./text-protocol.ts";
import { wireName } from "./tool-names.ts";

interface BuilderOptions {
  readonly system: string;
  readonly model: string;
  readonly cacheKey: string;
  readonly sources: Sources;
}

type BuildRequest = (chat: Chat, tools: readonly ToolSpec[], textProtocol: boolean) => ModelRequest;

const SUMMARY_LEAD = "A summary of the earlier conversation, for reference. Go on from where it ends.";
const BEGIN = userMessage("(The conversation begins.)");

const onTheWire = memoized((tools: readonly ToolSpec[]): readonly ToolSpec[] =>
  tools.map(({ name, description, inputSchema }) => ({ name: wireName(name), description, inputSchema })),
);

interface Built {
  readonly turn: Turn;
  readonly callsBefore: number;
  readonly options: MessageOptions;
  readonly messages: readonly Message[];
}

/** The result depends only on the arguments. What it keeps makes a step cost no more than its new turn. */
export function requestBuilder({ system, model, cacheKey, sources }: BuilderOptions): BuildRequest {
  let built = new Map<Block, Built>();
  let opening: { summary?: Block; message?: Message } = {};

  function messagesOf(turn: Turn, callsBefore: number, options: MessageOptions): readonly Message[] {
    const known = built.get(turn.block);
    const sameOptions = known?.options.asText === options.asText && known.options.trimmed === options.trimmed;
    if (sameOptions && known.callsBefore === callsBefore && sameResults(known.turn, turn))
      return known.messages;
    const messages = turnMessages(turn, callsBefore, options, sources);
    built.set(turn.block, { turn, callsBefore, options, messages });
    return messages;
  }

  return (chat, tools, textProtocol) => {
    // Some providers refuse calls in the history of a request that offers no tools.
    const asText = textProtocol || tools.length === 0;
    const { summary, blocks } = inContext(chat);
    if (summary !== opening.summary) {
      opening = { summary, message: summary && userMessage(`${SUMMARY_LEAD}\n\n${readProse(summary)}`) };
      // Frees what the turns above the summary took.
      built = new Map();
    }
    const history = new Alternation();
    if (opening.message) history.add(opening.message);
    const turns = turnsOf(blocks);
    const lastTrimmed = turns.findLastIndex(endsTrimming);
    let calls = 0;
    const trimmed = { model, asText, trimmed: true };
    const whole = { model, asText, trimmed: false };
    for (const [index, turn] of turns.entries()) {
      const options = index <= lastTrimmed ? trimmed : whole;
      for (const message of messagesOf(turn, calls, options)) history.add(message);
      if (turn.block.role === "assistant") calls += readReply(turn.block).calls.length;
    }
    history.awaitReply();
    const prompts = [
      system,
      textProtocol && tools.length > 0 ? textProtocolPrompt(tools) : "",
      ...chat.blocks.filter((block) => block.role === "system").map(readProse),
    ];
    return {
      system: prompts.filter((prompt) => prompt !== "").join("\n\n"),
      tools: textProtocol ? [] : onTheWire(tools),
      messages: history.messages,
      cacheKey,
    };
  };
}

/** The long results of this turn and of all above it are left out. */
export function endsTrimming({ results }: Turn): boolean {
  return results.some((result) => bodyOf(result).note.trimmed === true);
}

/** Keeps the user and the model taking turns, as the templates of local models demand. */
class Alternation {
  readonly messages: Message[] = [];
  /** Those of the last message, if it was joined here from several. */
  private joined: Content[] | undefined;

  add(message: Message): void {
    const { messages } = this;
    const last = messages.at(-1);
    if (message.role === "user" && last?.role === "user") {
      this.joined ??= [...last.parts];
      for (const part of message.parts) this.joined.push(part);
      messages[messages.length - 1] = { role: "user", parts: this.joined };
      return;
    }
    this.joined = undefined;
    if (message.role === "assistant") this.awaitReply();
    messages.push(message);
  }

  /** Ends in a message that the model can answer. */
  awaitReply(): void {
    const last = this.messages.at(-1);
    if (!last) this.messages.push(BEGIN);
    else if (last.role === "assistant") this.messages.push(continuationRequest(last));
  }
}

function sameResults(one: Turn, other: Turn): boolean {
  return (
    one.results.length === other.results.length &&
    one.results.every((result, index) => result === other.results[index])
  );
}
