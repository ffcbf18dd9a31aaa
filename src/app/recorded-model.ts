import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "../agent/run.ts";
import type { Chat } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { Failure } from "../common/failure.ts";
import type { ReplyEnd } from "../providers/reply.ts";
import { strings } from "./strings.ts";

/** Answers each request with the chat's next recorded reply, a word every `paceMs`. */
export function recordedModel(chat: Chat, paceMs: number): Model {
  const replies = chat.blocks.filter(({ role }) => role === "assistant").map(readReply);
  return {
    profile: {
      name: "replay",
      type: "openai",
      protocol: "openai-chat",
      baseUrl: "",
      headers: {},
      model: "replay",
      maxTokens: 0,
      toolProtocol: "native",
    },
    async streamReply({ signal, onEvent }): Promise<ReplyEnd> {
      const reply = replies.shift();
      if (!reply) throw new Failure(strings.recordingEnded);
      for (const { type, text } of reply.pieces) {
        for (const word of paceMs > 0 ? text.split(/(?=\s)/) : [text]) {
          onEvent({ type, text: word });
          if (paceMs > 0) await sleep(paceMs, undefined, { signal });
        }
      }
      const calls = reply.calls.map((call) => ({
        name: call.name,
        argumentsText: call.malformed ?? JSON.stringify(call.arguments),
      }));
      return { stop: "done", calls };
    },
  };
}
