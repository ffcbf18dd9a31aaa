import { dirname } from "node:path";
import { assetContent } from "../../agent/stored-results.ts";
import { bodyOf } from "../../chat/body.ts";
import type { Call } from "../../chat/calls.ts";
import { scanBlock } from "../../chat/lint/scan.ts";
import type { Note } from "../../chat/notes.ts";
import { type Block, parseChat } from "../../chat/parse.ts";
import { readResult, resultText } from "../../chat/results.ts";
import { pairResults, turnsOf } from "../../chat/turns.ts";
import type { ResultContent } from "../../common/content.ts";
import { sha256 } from "../../common/hash.ts";
import { positionsIn } from "../../common/positions.ts";
import { type Assets, chatAssets } from "../../storage/assets.ts";
import { assetsFolder } from "../../storage/chat-folders.ts";
import { readChatText } from "../../storage/disk-file.ts";

export interface RecordedCall {
  /** The chat that holds it, which may be a sub-task's. */
  readonly file: string;
  readonly line: number;
  readonly call: Call;
  /** Absent for a call that has none. */
  readonly result?: RecordedResult;
}

export interface RecordedResult {
  readonly text: string;
  readonly note: Note;
  /** A stored part of it that is gone. */
  readonly missing?: string;
}

/** Every call of a chat in order, with a sub-task's calls before the call that delegated it. */
export function recordedCalls(file: string, assetsPath: string, followsSubTasks = true): RecordedCall[] {
  const text = readChatText(file);
  const chat = parseChat(text);
  const assets = chatAssets(dirname(file), assetsFolder(file, assetsPath));
  const positionAt = positionsIn(text);
  const turns = new Map(turnsOf(chat.blocks).map((turn) => [turn.block, turn]));
  let end = chat.head.length;
  return chat.blocks.flatMap((block) => {
    const [start, turn] = [end, turns.get(block)];
    end += block.raw.length;
    return (turn ? pairResults(turn).answers : []).flatMap(({ call, result }, index) => {
      const { line } = positionAt(start + (scanBlock(block).calls[index]?.start ?? 0));
      const target = result && followsSubTasks ? bodyOf(result).note.chat : undefined;
      const subTask = typeof target === "string" ? assets.read(target) : undefined;
      return [
        ...(subTask ? recordedCalls(subTask.path, assetsPath, false) : []),
        { file, line, call, result: result && recordedResult(result, assets) },
      ];
    });
  });
}

/** An image is compared by its hash. */
export function comparableText(content: readonly ResultContent[]): string {
  const texts = content.flatMap((part) => (part.type === "text" ? part.text : []));
  const images = content.flatMap((part) =>
    part.type === "image" ? `[image ${sha256(part.base64).slice(0, 12)}]` : [],
  );
  return [...texts, ...images].join("\n");
}

function recordedResult(block: Block, assets: Assets): RecordedResult {
  let missing: string | undefined;
  const content = readResult(block).pieces.map((piece): ResultContent => {
    const asset = piece.type === "link" ? assets.read(piece.target) : undefined;
    if (piece.type === "link" && !asset) missing = piece.target;
    const image = asset && piece.type === "link" && piece.image ? assetContent(asset) : undefined;
    return image ?? { type: "text", text: asset?.bytes.toString() ?? resultText({ pieces: [piece] }) };
  });
  return { text: comparableText(content), note: bodyOf(block).note, missing };
}
