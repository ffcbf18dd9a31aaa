import { createParser } from "eventsource-parser";
import { isJsonObject, type Json, parseJson } from "../common/json.ts";
import type { Emit, SentRequest } from "./dialect.ts";
import { notAnApi, reportedFault, WireFault } from "./faults/wire-fault.ts";
import { DIALECTS } from "./outgoing.ts";
import type { ReplyEnd } from "./reply.ts";
import { strings } from "./strings.ts";

/** Of one event, and of a body that holds no events. */
const EVENT_LIMIT_MB = 64;
/** Twice what the longest reply of any model takes, at an event for each token. */
const REPLY_LIMIT_MB = 256;
const MOST_CALLS = 1000;
const LAST_EVENTS: readonly unknown[] = ["message_stop", "response.completed", "response.incomplete"];

/** Reads one response, as it arrives. Both methods throw a `WireFault`. */
interface ReplyStream {
  /** True when the reply needs no more. */
  feed(text: string): boolean;
  /** Takes the content type of a response that has ended, or the fault that cut it short. */
  end(outcome: string | WireFault): ReplyEnd;
}

export function replyStream(sent: SentRequest, emit: Emit): ReplyStream {
  const { protocol } = sent.profile;
  const reader = DIALECTS[protocol].reader(sanitized(emit), sent);
  let closed = false;
  let speaksChat = false;
  let plainBody: string | undefined = "";
  let length = 0;

  // Gateways add `[DONE]` to a stream of any protocol, even one that broke off behind them.
  const isOver = (): boolean => reader.stopped() || (closed && protocol === "openai-chat");

  function take(event: Json | undefined, name?: string): void {
    if (name === "error" || Array.isArray(event)) throw reportedFault(event);
    if (!isJsonObject(event)) return;
    if (event.error || event.type === "error" || event.object === "error") throw reportedFault(event);
    speaksChat = protocol !== "openai-chat" && "choices" in event;
    reader.read(event);
    closed = LAST_EVENTS.includes(event.type);
  }

  const parser = createParser({
    maxBufferSize: EVENT_LIMIT_MB * 1e6,
    onError({ type, field, value = "" }) {
      if (closed) return;
      if (type === "max-buffer-size-exceeded") throw tooLarge(EVENT_LIMIT_MB);
      // Older builds of llama.cpp report a fault in a field of their own.
      if (field === "error") throw reportedFault(parseJson(value) ?? value);
    },
    onEvent({ data, event: name }) {
      plainBody = undefined;
      closed ||= data === "[DONE]";
      if (closed) return;
      const event = parseJson(data);
      // Skipping a damaged event would leave a hole in a text or in a file being written.
      if (event === undefined && data.startsWith("{")) throw new WireFault("broken", strings.garbled);
      take(event ?? data, name);
    },
  });

  function feed(piece: string): boolean {
    // The parser would take a byte order mark for part of the first field's name, and skip that event.
    const text = length === 0 ? piece.replace(/^\ufeff/, "") : piece;
    length += piece.length;
    if (plainBody !== undefined) plainBody += text;
    const limit = plainBody === undefined ? REPLY_LIMIT_MB : EVENT_LIMIT_MB;
    if (length > limit * 1e6) throw tooLarge(limit);
    parser.feed(text);
    return closed;
  }

  function drain(contentType: string): void {
    const whole = plainBody === undefined ? undefined : parseJson(plainBody);
    const isStream = !plainBody || (whole === undefined && contentType.includes("event-stream"));
    // Some servers leave out the blank line after their last event.
    if (isStream) parser.feed("\n\n");
    else take(whole);
    if (isOver()) return;
    if (speaksChat) throw new WireFault("unusable", strings.speaksChat);
    if (isStream) throw new WireFault("broken", strings.endedEarly);
    throw notAnApi(contentType, plainBody ?? "");
  }

  function end(outcome: string | WireFault): ReplyEnd {
    try {
      if (outcome instanceof WireFault) throw outcome;
      drain(outcome);
    } catch (error) {
      // Once the reply has said why it stopped, a lost connection loses only the usage.
      if (!(error instanceof WireFault && error.source === "broken" && isOver())) throw error;
    }
    const { stop, calls } = reader.end();
    // With no reason given, a call that has no arguments may have been cut off before them.
    if (!reader.stopped() && calls.at(-1)?.argumentsText === "")
      throw new WireFault("broken", strings.endedEarly);
    return withFinishedCalls({ stop, calls });
  }

  return { feed: typeErrorsAsFaults(feed), end: typeErrorsAsFaults(end) };
}

/** Readers trust the protocol's types, which an odd server may not keep to. */
function typeErrorsAsFaults<Input, Output>(read: (input: Input) => Output): (input: Input) => Output {
  return (input) => {
    try {
      return read(input);
    } catch (error) {
      throw error instanceof TypeError ? new WireFault("unusable", strings.oddEvent(error.message)) : error;
    }
  };
}

function tooLarge(megabytes: number): WireFault {
  return new WireFault("unusable", strings.tooLarge(megabytes));
}

/** No arguments mean `{}`, unless the reply was cut before they began. */
function withFinishedCalls({ stop, calls }: ReplyEnd): ReplyEnd {
  if (stop === "refusal") return { stop, calls: [] };
  if (calls.some((call) => !call.name)) throw new WireFault("broken", strings.garbled);
  const begun = stop === "length" && !calls.at(-1)?.argumentsText.trim() ? calls.slice(0, -1) : calls;
  return {
    stop,
    calls: begun.map((call) => (call.argumentsText.trim() ? call : { ...call, argumentsText: "{}" })),
  };
}

/** Passes on no empty delta, no half of a character that was split between two, and no count that is not a number. */
function sanitized(emit: Emit): Emit {
  let highSurrogate = "";
  let calls = 0;
  return (event) => {
    if (event.type === "callStarted") {
      if (++calls > MOST_CALLS) throw new WireFault("unusable", strings.tooManyCalls(MOST_CALLS));
      return emit({ ...event, name: textIn(event.name) });
    }
    if (event.type === "usage")
      return Object.values(event.usage).every(Number.isFinite) ? emit(event) : undefined;
    if (event.type !== "text" && event.type !== "thinking") return emit(event);
    const joined = highSurrogate + textIn(event.text);
    const isSplit = (joined.charCodeAt(joined.length - 1) & 0xfc00) === 0xd800;
    highSurrogate = isSplit ? joined.slice(-1) : "";
    const text = isSplit ? joined.slice(0, -1) : joined;
    if (text) emit({ type: event.type, text });
  };
}

function textIn(value: unknown): string {
  if (typeof value === "string" || value === undefined || value === null) return value ?? "";
  throw new TypeError(`${typeof value} for a string`);
}
