import { dirname } from "node:path";
import { brokenCalls, unpairedCalls } from "../../chat/lint/calls.ts";
import { scanBlock } from "../../chat/lint/scan.ts";
import { type Checked, checkText, joinChecked } from "../../chat/lint/text.ts";
import { isQueued, turnGroupReader } from "../../chat/lint/turn-groups.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { turnsOf } from "../../chat/turns.ts";
import type { Settings } from "../../config/settings.ts";
import { chatAssets } from "../../storage/assets.ts";
import { assetsFolder, stateFolder } from "../../storage/chat-folders.ts";
import { chatSnapshots } from "../../storage/snapshots.ts";
import { missingAttachments } from "./attachments.ts";
import type { ModelWindow } from "./preamble.ts";
import { type SizedGroup, sizeCheck } from "./size.ts";
import { storedSecrets } from "./stored-secrets.ts";

export type BodyLinter = (chat: Chat) => Checked;

/** Checks all below the head, and then only the turns that have changed. */
export function bodyLinter(
  chatPath: string,
  settings: Settings,
  lineEnd: string,
  model: ModelWindow | undefined,
): BodyLinter {
  const snapshots = chatSnapshots(stateFolder(chatPath));
  const assets = chatAssets(dirname(chatPath), assetsFolder(chatPath, settings.assetsPath));
  const checkSize = model && sizeCheck(chatPath, assets, model);
  const checkBlock = perBlock((block): Checked => {
    const { findings, conflictLines } = checkText(scanBlock(block), lineEnd);
    return { findings: [...findings, ...brokenCalls(block), ...storedSecrets(block, assets)], conflictLines };
  });

  function checkGroup(blocks: readonly Block[], isLast: boolean): Checked & SizedGroup {
    const starts = new Map<Block, number>();
    let length = 0;
    const parts = blocks.map((block) => {
      starts.set(block, length);
      length += block.raw.length;
      const { findings, conflictLines } = checkBlock(block);
      const missing = missingAttachments(block, chatPath, isLast ? undefined : snapshots);
      return { findings: [...findings, ...missing], conflictLines, length: block.raw.length };
    });
    const { findings, conflictLines } = joinChecked(parts, 0);
    const [turn] = turnsOf(blocks.filter((block) => !isQueued(block)));
    const startOf = (block: Block): number => starts.get(block) ?? 0;
    const unpaired = turn ? unpairedCalls(turn, { startOf, lineEnd, isLast }) : [];
    return { blocks, turn, length, findings: [...findings, ...unpaired], conflictLines };
  }

  const groupsOf = turnGroupReader(checkGroup);
  return (chat) => {
    const groups = groupsOf(chat.blocks);
    const { findings, conflictLines } = joinChecked(groups, chat.head.length);
    return { findings: [...findings, ...(checkSize?.(groups, chat.length) ?? [])], conflictLines };
  };
}
