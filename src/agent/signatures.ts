import type { SignatureLine } from "../chat/reply.ts";
import { sha256 } from "../common/hash.ts";
import type { ThinkingSignature } from "../prompt/request.ts";
import type { ThinkingMap } from "../storage/thinking-map.ts";

/** A signature holds only for the words that it was made for, so its entry names them by hash. */
export function storeSignature(
  map: ThinkingMap,
  model: string,
  signature: ThinkingSignature,
  thinking: string,
): SignatureLine {
  const textHash = signature.kind === "raw" ? undefined : hashOf(thinking);
  return { model, key: map.add({ ...signature, model, textHash }) };
}

export function findSignature(
  map: ThinkingMap,
  key: string,
  thinking: string,
): ThinkingSignature | undefined {
  const { kind, textHash, model: _model, createdAt: _createdAt, ...fields } = map.get(key) ?? {};
  const stale = textHash !== undefined && textHash !== hashOf(thinking);
  return typeof kind !== "string" || stale ? undefined : { ...fields, kind };
}

function hashOf(thinking: string): string {
  return sha256(thinking).slice(0, 16);
}
