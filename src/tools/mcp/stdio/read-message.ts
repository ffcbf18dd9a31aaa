import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { isJsonObject, type JsonObject, parseJson } from "../../../common/json.ts";
import { deserializeMessage, INTERNAL_ERROR } from "../sdk.ts";
import { strings } from "../strings.ts";

/** A line of a program's output. An answer that was dropped as noise would leave its call waiting for ever. */
export function readMessage(line: string): JSONRPCMessage | undefined {
  if (!line.includes('"jsonrpc"')) return undefined;
  // A `print` with no line end puts its words before the message.
  const text = line.slice(Math.max(line.indexOf("{"), 0));
  return wellFormed(text) ?? repaired(text);
}

function wellFormed(text: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(text);
  } catch {
    return undefined;
  }
}

function repaired(text: string): JSONRPCMessage | undefined {
  const message = parseJson(text) ?? envelopeOf(text);
  if (!isJsonObject(message) || "method" in message || !("result" in message || "error" in message))
    return undefined;
  const { id, result, error } = message;
  const words = error ? JSON.stringify(error) : strings.unreadableAnswer;
  const outcome =
    isJsonObject(result) && !error ? { result } : { error: { code: INTERNAL_ERROR, message: words } };
  return wellFormed(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
}

/** Of an answer that is not JSON, as when Python writes `NaN`. Its id comes before the result, or last. */
function envelopeOf(text: string): JsonObject | undefined {
  const opening = /^\{[^{]*?"result":/.exec(text)?.[0];
  const id =
    opening && (/"id":\s*(\d+)/.exec(opening) ?? /"id":\s*(\d+)[^{}]*\}\s*$/.exec(text.slice(-64)))?.[1];
  return id ? { id: Number(id), result: null } : undefined;
}
