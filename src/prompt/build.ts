import { readProse } from "../chat/body.ts";
import type { Block, Chat } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { type Turn, turnsOf } from "../chat/turns.ts";
import type { ToolSpec } from "../common/content.ts";
import { type Dialect, turnMessages } from "./messages.ts";
import type { Message, ModelRequest } from "./request.ts";
import type { Sources } from "./sources.ts";
import { textProtocolPrompt } from "./text-protocol.ts";
import { wireName } from "./tool-names.ts";

export interface Fixed {
  readonly system: string;
  readonly model: string;
  readonly cacheKey: string;
  readonly sources: Sources;
}

export type BuildRequest = (chat: Chat, tools: readonly ToolSpec[], textProtocol: boolean) => ModelRequest;

const GO_ON = userSays(
  "Your reply stops short. Go on from its very last character, without repeating or introducing anything. Begin with a space or a line break if one belongs there.",
);
const BEGIN = userSays("(The conversation begins.)");

interface Built {
  readonly turn: Turn;
  readonly callsBefore: number;
  readonly asText: boolean;
  readonly messages: readonly Message[];
}

/** The result depends only on the arguments. What it keeps makes a step cost no more than its new turn. */
export function requestBuilder({ system, model, cacheKey, sources }: Fixed): BuildRequest {
  const built = new WeakMap<Block, Built>();
  const wireSpecs = new WeakMap<readonly ToolSpec[], readonly ToolSpec[]>();

  function messagesOf(turn: Turn, callsBefore: number, dialect: Dialect): readonly Message[] {
    const known = built.get(turn.block);
    if (
      known?.callsBefore === callsBefore &&
      known.asText === dialect.asText &&
      sameResults(known.turn, turn)
    )
      return known.messages;
    const messages = turnMessages(turn, callsBefore, dialect, sources);
    built.set(turn.block, { turn, callsBefore, asText: dialect.asText, messages });
    return messages;
  }

  function onTheWire(tools: readonly ToolSpec[]): readonly ToolSpec[] {
    const specs =
      wireSpecs.get(tools) ??
      tools.map(({ name, description, inputSchema }) => ({ name: wireName(name), description, inputSchema }));
    wireSpecs.set(tools, specs);
    return specs;
  }

  return (chat, tools, textProtocol) => {
    // Some providers refuse calls in the history of a request that offers no tools.
    const dialect = { model, asText: textProtocol || tools.length === 0 };
    const messages: Message[] = [];
    let calls = 0;
    for (const turn of turnsOf(chat.blocks)) {
      for (const message of messagesOf(turn, calls, dialect)) addMessage(messages, message);
      if (turn.block.role === "assistant") calls += readReply(turn.block).calls.length;
    }
    if (messages.length === 0) messages.push(BEGIN);
    if (messages.at(-1)?.role === "assistant") messages.push(GO_ON);
    const prompts = [
      system,
      textProtocol && tools.length > 0 ? textProtocolPrompt(tools) : "",
      ...chat.blocks.filter((block) => block.role === "system").map(readProse),
    ];
    return {
      system: prompts.filter((prompt) => prompt !== "").join("\n\n"),
      tools: textProtocol ? [] : onTheWire(tools),
      messages,
      cacheKey,
    };
  };
}

/** Keeps the user and the model taking turns, as the templates of local models demand. */
function addMessage(messages: Message[], message: Message): void {
  const last = messages.at(-1);
  if (message.role === "assistant" && !last) messages.push(BEGIN);
  if (message.role === "assistant" && last?.role === "assistant") messages.push(GO_ON);
  if (message.role === "user" && last?.role === "user")
    messages[messages.length - 1] = { role: "user", parts: last.parts.concat(message.parts) };
  else messages.push(message);
}

function sameResults(one: Turn, other: Turn): boolean {
  return (
    one.results.length === other.results.length &&
    one.results.every((result, index) => result === other.results[index])
  );
}

function userSays(text: string): Message {
  return { role: "user", parts: [{ type: "text", text }] };
}
