import type { SealLine } from "../chat/reply.ts";
import { sha256 } from "../common/hash.ts";
import type { Seal } from "../prompt/request.ts";
import type { ThinkingMap } from "../storage/thinking-map.ts";

/** A signature holds only for the words that it was made for, so its entry names them by hash. */
export function keepSeal(map: ThinkingMap, model: string, seal: Seal, thinking: string): SealLine {
  const textHash = seal.kind === "raw" ? undefined : hashOf(thinking);
  return { model, key: map.add({ ...seal, model, textHash }) };
}

export function findSeal(map: ThinkingMap, key: string, thinking: string): Seal | undefined {
  const { kind, textHash, model: _model, createdAt: _createdAt, ...fields } = map.get(key) ?? {};
  const stale = textHash !== undefined && textHash !== hashOf(thinking);
  return typeof kind !== "string" || stale ? undefined : { ...fields, kind };
}

function hashOf(thinking: string): string {
  return sha256(thinking).slice(0, 16);
}
