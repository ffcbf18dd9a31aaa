import { onTestFinished } from "vitest";
import type { Profile, Protocol } from "../../src/config/profile.ts";
import type { Message, ModelRequest, ReplyPart } from "../../src/prompt/request.ts";
import { requestBody, streamReply } from "../../src/providers/client.ts";
import { ProviderFailure, type ReplyEnd, type ReplyEvent } from "../../src/providers/reply.ts";
import { events, type ModelServerOptions, startModelServer } from "../support/model-server.ts";

export const PROTOCOLS: Protocol[] = ["anthropic", "openai-chat", "openai-responses"];

export const KEY = "secret-key-0123456789";

export const READ = {
  name: "read_file",
  description: "Reads a file.",
  inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

export const IMAGE = { type: "image", mediaType: "image/png", base64: "aW1n" } as const;

export const text = (words: string) => ({ type: "text", text: words }) as const;
export const user = (words: string): Message => ({ role: "user", parts: [text(words)] });
export const assistant = (...parts: ReplyPart[]): Message => ({ role: "assistant", parts });
export const call = (id: string): ReplyPart => ({
  type: "call",
  id,
  name: READ.name,
  arguments: { path: "a" },
});
export const results = (...ids: string[]): Message => ({
  role: "results",
  results: ids.map((callId) => ({ callId, content: [text("alpha")], isError: false })),
});

export const profileOf = (protocol: Protocol, rest: Partial<Profile> = {}): Profile => ({
  name: "work",
  type: protocol === "anthropic" ? "anthropic" : "openai",
  baseUrl: "https://models.test/v1",
  apiKey: KEY,
  headers: {},
  protocol,
  model: "test-model",
  maxTokens: 8000,
  toolProtocol: "auto",
  ...rest,
});

export const requestOf = (
  messages: Message[] = [user("Hi")],
  rest: Partial<ModelRequest> = {},
): ModelRequest => ({
  system: "Be brief.",
  tools: [READ],
  messages,
  cacheKey: "chat-1",
  ...rest,
});

/** The body that would be sent. Nothing is. */
export const bodyOf = (protocol: Protocol, profile: Partial<Profile> = {}, request = requestOf()) =>
  JSON.parse(requestBody(profileOf(protocol, profile), request, new Set()));

/** Asks one model, and keeps what it learns between questions. */
export function clientOf(profile: Profile) {
  const quirks = new Set<string>();
  const seen: ReplyEvent[] = [];
  const joined = (type: string) =>
    seen.map((event) => (event.type === type && "text" in event ? event.text : "")).join("");

  async function ask(request = requestOf(), signal = new AbortController().signal) {
    seen.length = 0;
    const end = await streamReply({ profile, request, quirks, signal, onEvent: (event) => seen.push(event) });
    return {
      ...end,
      text: joined("text"),
      thinking: joined("thinking"),
      signatures: seen.flatMap((event) => (event.type === "signature" ? [event.signature] : [])),
      warnings: seen.flatMap((event) => (event.type === "warning" ? event.message : [])),
      usage: seen.findLast((event) => event.type === "usage")?.usage,
      /** The reply and a result for each call, as the next request holds them. */
      turn: turnOf(seen, end, request.messages.length),
    };
  }

  async function failure(request = requestOf()) {
    const error = await ask(request).catch((thrown) => thrown);
    if (error instanceof ProviderFailure) return error;
    throw new Error("Expected a ProviderFailure.", { cause: error });
  }

  return {
    profile,
    quirks,
    seen,
    ask,
    failure,
    retries: () => seen.filter((event) => event.type === "retry"),
  };
}

function turnOf(seen: ReplyEvent[], end: ReplyEnd, position: number): Message[] {
  const parts: { type: "text" | "thinking"; text: string; signature?: object }[] = [];
  for (const event of seen) {
    if (event.type !== "text" && event.type !== "thinking" && event.type !== "signature") continue;
    const type = event.type === "text" ? "text" : "thinking";
    if (parts.at(-1)?.type !== type || parts.at(-1)?.signature) parts.push({ type, text: "" });
    if (event.type === "signature")
      parts[parts.length - 1].signature = JSON.parse(JSON.stringify(event.signature));
    else parts[parts.length - 1].text += event.text;
  }
  const ids = end.calls.map((_, index) => `call_${position}_${index}`);
  const reply = assistant(...(parts as ReplyPart[]), ...ids.map(call));
  return ids.length > 0 ? [reply, results(...ids)] : [reply];
}

export async function serve(script: Parameters<typeof startModelServer>[0], options?: ModelServerOptions) {
  const server = await startModelServer(script, options);
  onTestFinished(server.close);
  return server;
}

/** A scripted model and a client of it. */
export async function scripted(
  protocol: Protocol,
  script: Parameters<typeof startModelServer>[0],
  { profile, ...options }: ModelServerOptions & { profile?: Partial<Profile> } = {},
) {
  const server = await serve(script, options);
  const client = clientOf(profileOf(protocol, { baseUrl: server.url, ...profile }));
  return { server, ...client, lastBody: () => server.requests.at(-1)?.body };
}

export const chat = (script, options?) => scripted("openai-chat", script, options);

export const chunk = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ delta, finish_reason }],
});

/** A Chat Completions stream of these deltas. */
export const deltas = (...each: object[]) =>
  events(...each.map((delta) => chunk(delta)), chunk({}, "stop"), "[DONE]");
