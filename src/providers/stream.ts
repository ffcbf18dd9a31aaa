import { createParser } from "eventsource-parser";
import { isJsonObject, type Json, parseJson } from "../common/json.ts";
import type { Protocol } from "../config/profile.ts";
import type { Emit, Reader } from "./dialect.ts";
import { reportedFault, WireFault } from "./faults/wire-fault.ts";
import type { ReplyEnd } from "./reply.ts";
import { strings } from "./strings.ts";
import { type Exchange, exchange } from "./transport/http.ts";

/** A local model may read a long prompt, and a hosted one reason, for minutes without a byte. */
const IDLE_MS = 600_000;
/** Bounds one event, and a body that holds no events. */
const MOST_BUFFERED = 2 ** 26;
const LAST_EVENTS: readonly unknown[] = ["message_stop", "response.completed", "response.incomplete"];

/** Sends one request and reads its events to the end. */
export async function readReply(
  request: Omit<Exchange, "idleMs" | "onText">,
  reader: Reader,
  protocol: Protocol,
): Promise<ReplyEnd> {
  let closed = false;
  let foreign = false;
  let plainBody: string | undefined = "";

  // Gateways add `[DONE]` to a stream of any protocol, even one that broke off behind them.
  const isOver = (): boolean => reader.stopped() || (closed && protocol === "openai-chat");

  function take(event: Json | undefined, name?: string): void {
    if (name === "error" || Array.isArray(event)) throw reportedFault(event);
    if (!isJsonObject(event)) return;
    if (event.error || event.type === "error" || event.object === "error") throw reportedFault(event);
    foreign = protocol !== "openai-chat" && "choices" in event;
    try {
      reader.read(event);
    } catch (error) {
      // Readers trust the protocol's types, which an odd server may not keep to.
      throw error instanceof TypeError ? new WireFault("unusable", strings.oddEvent(error.message)) : error;
    }
    closed = LAST_EVENTS.includes(event.type);
  }

  const parser = createParser({
    maxBufferSize: MOST_BUFFERED,
    onError({ type, field, value = "" }) {
      if (type === "max-buffer-size-exceeded") throw new WireFault("broken", strings.garbled);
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

  function onText(text: string): boolean {
    if (plainBody !== undefined && plainBody.length < MOST_BUFFERED) plainBody += text;
    parser.feed(text);
    return closed;
  }

  try {
    const contentType = await exchange({ ...request, idleMs: IDLE_MS, onText });
    const whole = plainBody === undefined ? undefined : parseJson(plainBody);
    const isStream = !plainBody || (whole === undefined && contentType.includes("event-stream"));
    // Some servers leave out the blank line after their last event.
    if (isStream) parser.feed("\n\n");
    else take(whole);
    if (!isOver()) {
      if (foreign) throw new WireFault("unusable", strings.speaksChat);
      throw isStream
        ? new WireFault("broken", strings.endedEarly)
        : new WireFault("unusable", strings.notAnApi(remarkIn(whole) ?? contentType));
    }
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

/** Some gateways answer a wrong path with 200 and a remark. */
function remarkIn(body: Json | undefined): string | undefined {
  const remark = isJsonObject(body) && (body.msg ?? body.message);
  return typeof remark === "string" ? JSON.stringify(remark) : undefined;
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

/** Passes on no empty delta, and no half of a character that was split between two deltas. */
export function wholeCharacters(emit: Emit): Emit {
  let half = "";
  return (event) => {
    if (event.type !== "text" && event.type !== "thinking") return emit(event);
    const joined = half + (event.text ?? "");
    const isSplit = (joined.charCodeAt(joined.length - 1) & 0xfc00) === 0xd800;
    half = isSplit ? joined.slice(-1) : "";
    const text = isSplit ? joined.slice(0, -1) : joined;
    if (text) emit({ type: event.type, text });
  };
}
