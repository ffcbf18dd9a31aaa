import { bodyOf } from "../../chat/body.ts";
import type { Block } from "../../chat/parse.ts";
import { asString } from "../../common/json.ts";
import { currentLanguage } from "../../common/language.ts";
import { usageOf } from "../history/facts.ts";
import { strings } from "./strings.ts";

/** Such as `gpt-5 · 1,290 in · 61 out · $0.0041`, or as much of that as the block's note records. */
export function usageLine(block: Block): string {
  const { input, cached, output, cost } = usageOf({ blocks: [block] });
  const parts = [
    asString(bodyOf(block).note.model),
    input > 0 && strings.tokensIn(formatCount(input)),
    cached > 0 && strings.tokensCached(formatCount(cached)),
    output > 0 && strings.tokensOut(formatCount(output)),
    cost !== undefined && `$${cost.toFixed(4)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function formatCount(count: number): string {
  return count.toLocaleString(currentLanguage());
}
