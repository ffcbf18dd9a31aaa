import type { Message } from "../prompt/request.ts";
import type { RequestDraft } from "./dialect.ts";

/** Messages that were new in one request, encoded in one go. */
interface Batch {
  readonly encodingKey: string;
  readonly messages: readonly Message[];
  readonly bytes: Buffer;
}

/** A text of many megabytes takes longer to build than its parts. */
const MOST_MESSAGES = 100;
/** By their first message. */
const batches = new WeakMap<Message, Batch>();
const COMMA = Buffer.from(",");
const CLOSE = Buffer.from("]}");

/** The body's JSON, in pieces. Only messages not seen before are encoded, and none is copied. */
export function encodeBody(draft: RequestDraft, messages: readonly Message[]): Buffer[] {
  const head = Buffer.from(toJson({ ...draft.settings, [draft.historyKey]: [] }).slice(0, -CLOSE.length));
  const history = [encodeItems(draft.leadingItems ?? [])];
  for (let done = 0; done < messages.length; ) {
    const batch = batchAt(done, messages, draft);
    history.push(batch.bytes);
    done += batch.messages.length;
  }
  return [head, ...history.flatMap((bytes) => (bytes.length > 0 ? [COMMA, bytes] : [])).slice(1), CLOSE];
}

function batchAt(start: number, all: readonly Message[], draft: RequestDraft): Batch {
  const first = all[start] as Message;
  const known = batches.get(first);
  // Each step leaves a short batch, and each batch is a write to the socket, so they are joined in time.
  const isWorthKeeping = known?.messages.length === MOST_MESSAGES || all.length - start < MOST_MESSAGES;
  const isSame =
    known?.encodingKey === draft.encodingKey && known.messages.every((one, at) => one === all[start + at]);
  if (isWorthKeeping && isSame) return known;
  const messages = all.slice(start, start + MOST_MESSAGES);
  const items: object[] = [];
  for (const message of messages) items.push(...draft.items(message));
  const batch = { encodingKey: draft.encodingKey, messages, bytes: encodeItems(items) };
  batches.set(first, batch);
  return batch;
}

function encodeItems(items: readonly object[]): Buffer {
  return Buffer.from(toJson(items)).subarray("[".length, -"]".length);
}

/** Half of a surrogate pair, left by cutting text, makes strict servers refuse the whole body. */
function toJson(value: object): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return JSON.stringify(value, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
}
