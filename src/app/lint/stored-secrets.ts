import type { Finding } from "../../chat/lint/finding.ts";
import { lineAt } from "../../chat/lint/scan.ts";
import { secretsIn } from "../../chat/lint/secrets.ts";
import type { Block } from "../../chat/parse.ts";
import { readResult } from "../../chat/results.ts";
import { modelMediaType } from "../../common/media.ts";
import { positionsIn } from "../../common/positions.ts";
import type { Assets } from "../../storage/assets.ts";
import { strings } from "./strings.ts";

/** A long result is shared with its chat, so its first key is marked at the link that stands for it. */
export function storedSecrets(block: Block, assets: Assets): Finding[] {
  const pieces = block.role === "tool_execute" ? readResult(block).pieces : [];
  return pieces.flatMap((piece): Finding | [] => {
    if (piece.type !== "link") return [];
    const bytes = assets.read(piece.target)?.bytes;
    const text = bytes && !modelMediaType(bytes) ? bytes.toString() : "";
    const [first] = secretsIn(text);
    if (!first) return [];
    const message = strings.storedSecret(piece.target, positionsIn(text)(first.from).line);
    const link = Math.max(0, block.raw.indexOf(`[${piece.label}](`));
    return { code: "secret", severity: "error", ...lineAt(block.raw, link), message };
  });
}
