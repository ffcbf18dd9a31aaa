import type { Message } from "../prompt/request.ts";
import type { Draft } from "./dialect.ts";

const encodings = new WeakMap<Message, { style: string; bytes: Buffer }>();
const CLOSE = Buffer.from("]}");

/** The body's JSON, in pieces. Only messages not seen before are encoded, and none is copied. */
export function encodeBody(draft: Draft, messages: readonly Message[]): Buffer[] {
  const head = Buffer.from(toJson({ ...draft.settings, [draft.historyKey]: [] }).slice(0, -CLOSE.length));
  const history = [encodeItems(draft.opening ?? []), ...messages.map((message) => encoded(message, draft))]
    .filter((bytes) => bytes.length > 0)
    .map((bytes, index) => (index === 0 ? bytes.subarray(",".length) : bytes));
  return [head, ...history, CLOSE];
}

function encoded(message: Message, draft: Draft): Buffer {
  const known = encodings.get(message);
  if (known?.style === draft.style) return known.bytes;
  const bytes = encodeItems(draft.items(message));
  encodings.set(message, { style: draft.style, bytes });
  return bytes;
}

function encodeItems(items: readonly object[]): Buffer {
  return Buffer.from(items.map((item) => `,${toJson(item)}`).join(""));
}

/** Half of a surrogate pair, left by cutting text, makes strict servers refuse the whole body. */
function toJson(value: object): string {
  return JSON.stringify(value, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
}
