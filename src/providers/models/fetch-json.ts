import { type Json, type JsonObject, parseJson } from "../../common/json.ts";
import type { Endpoint } from "../../config/profile.ts";
import { notAnApi } from "../faults/wire-fault.ts";
import { headersOf } from "../transport/address.ts";
import { exchange } from "../transport/http.ts";

const IDLE_MS = 30_000;
const MOST_CHARACTERS = 2 ** 26;

/** A GET, or with `payload` a POST. */
export async function fetchJson(
  endpoint: Endpoint,
  url: URL,
  signal: AbortSignal,
  payload?: JsonObject,
  idleMs: number = IDLE_MS,
): Promise<Json> {
  let text = "";
  const contentType = await exchange({
    url,
    headers: headersOf(endpoint),
    body: payload && [Buffer.from(JSON.stringify(payload))],
    signal,
    idleMs,
    onText(piece) {
      text += piece;
      return text.length > MOST_CHARACTERS;
    },
  });
  const json = parseJson(text);
  if (json === undefined) throw notAnApi(contentType, text);
  return json;
}
