import { createParser } from "eventsource-parser";
import { isJsonObject, type Json, parseJson } from "../common/json.ts";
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
): Promise<ReplyEnd> {
  let closed = false;
  let plainBody: string | undefined = "";

  const isOver = (): boolean => closed || reader.stopped();

  function take(event: Json | undefined, name?: string): void {
    if (name === "error" || Array.isArray(event)) throw reportedFault(event);
    if (!isJsonObject(event)) return;
    if (event.error || event.type === "error" || event.object === "error") throw reportedFault(event);
    reader.read(event);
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
    take(whole);
    if (!isOver()) {
      const isStream = !plainBody || (whole === undefined && contentType.includes("event-stream"));
      throw isStream
        ? new WireFault("broken", strings.endedEarly)
        : new WireFault("unusable", strings.notAnApi(contentType));
    }
  } catch (error) {
    // Once the reply has said why it stopped, a lost connection loses only the usage.
    if (!(error instanceof WireFault && error.source === "broken" && isOver())) throw error;
  }
  return withFinishedCalls(reader.end());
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
