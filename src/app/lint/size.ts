import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { linkedPath } from "../../agent/attachments.ts";
import { assetContent } from "../../agent/stored-results.ts";
import { isBlank, readProse } from "../../chat/body.ts";
import type { Finding } from "../../chat/lint/finding.ts";
import { lineAt } from "../../chat/lint/scan.ts";
import type { Block } from "../../chat/parse.ts";
import type { Turn } from "../../chat/turns.ts";
import { hasImageName } from "../../common/media.ts";
import { memoized } from "../../common/memo.ts";
import { endsTrimming } from "../../prompt/build.ts";
import { turnMessages } from "../../prompt/messages.ts";
import { BYTES_PER_TOKEN, messageTokens, sum, tokensIn } from "../../prompt/size.ts";
import type { Sources } from "../../prompt/sources.ts";
import { linksOf } from "../../prompt/user-content.ts";
import type { Assets } from "../../storage/assets.ts";
import type { ModelWindow } from "./preamble.ts";
import { strings } from "./strings.ts";

export interface SizedGroup {
  readonly blocks: readonly Block[];
  readonly turn?: Turn;
  readonly length: number;
}

interface Weight {
  readonly whole: number;
  readonly trimmed: number;
  readonly endsTrimming: boolean;
  /** It holds a summary, which stands for its turn and all above. */
  readonly endsContext: boolean;
}

/** Returns the check. It counts from the end, so its work is bounded by the window and not by the chat. */
export function sizeCheck(
  chatPath: string,
  assets: Assets,
  { name, window }: ModelWindow,
): (groups: readonly SizedGroup[], chatLength: number) => Finding[] {
  const sources: Sources = {
    attachment: () => undefined,
    signature: () => undefined,
    asset(target): ReturnType<Sources["asset"]> {
      const asset = assets.read(target);
      return asset && assetContent(asset);
    },
  };

  const weigh = memoized(({ blocks, turn }: SizedGroup): Weight => {
    const prose = blocks.filter(
      (block) => (block.role === "summary" || block.role === "system") && !isBlank(block),
    );
    const endsContext = prose.some(({ role }) => role === "summary");
    const tokens = (trimmed: boolean): number =>
      sum(prose, (block) => tokensIn(readProse(block))) +
      (turn && !endsContext
        ? messageTokens(turnMessages(turn, 0, { model: name, asText: false, trimmed }, sources)) +
          attachedTokens(turn.block, dirname(chatPath))
        : 0);
    return {
      whole: tokens(false),
      trimmed: tokens(true),
      endsTrimming: !!turn && endsTrimming(turn),
      endsContext,
    };
  });

  return (groups, chatLength) => {
    let tokens = 0;
    let start = chatLength;
    let trimming = false;
    for (const group of groups.toReversed()) {
      const weight = weigh(group);
      trimming ||= weight.endsTrimming;
      tokens += trimming ? weight.trimmed : weight.whole;
      start -= group.length;
      if (tokens > window) {
        const to = start + lineAt(group.blocks[0]?.raw ?? "", 0).to;
        return [
          { code: "too-large", severity: "warning", from: start, to, message: strings.tooLarge(window) },
        ];
      }
      if (weight.endsContext) break;
    }
    return [];
  };
}

/** By size alone, since reading a linked file is for the gate to allow. That says little of an image or a PDF. */
function attachedTokens(block: Block, chatFolder: string): number {
  const links = block.role === "user" ? linksOf(block) : [];
  const paths = new Set(links.map(({ target }) => linkedPath(target, chatFolder)));
  const texts = [...paths].filter((path) => existsSync(path) && !hasImageName(path) && !/\.pdf$/i.test(path));
  return sum(texts, (path) => statSync(path).size / BYTES_PER_TOKEN);
}
