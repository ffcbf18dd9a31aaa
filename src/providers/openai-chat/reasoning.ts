import type { JsonObject } from "../../common/json.ts";

/** The names under which servers stream plain reasoning. */
export const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;

/** OpenRouter streams a text or summary in pieces, to be joined. Encrypted entries stay apart. */
export function addDetail(details: JsonObject[], piece: JsonObject): void {
  const key =
    piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : undefined;
  const at = key
    ? details.findLastIndex(({ type, index }) => type === piece.type && index === piece.index)
    : -1;
  const known = details[at];
  // A signature closes its text: what follows under the same index is another block.
  if (!key || !known || (known.signature && piece[key])) {
    details.push(piece);
    return;
  }
  const filled = Object.entries(piece).filter(([, value]) => value !== null && value !== "");
  details[at] = { ...known, ...Object.fromEntries(filled), [key]: `${known[key] ?? ""}${piece[key] ?? ""}` };
}
