import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { bodyOf } from "../../chat/body.ts";
import { splitNotes } from "../../chat/notes.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { resolveLink } from "../../common/paths.ts";
import type { Relative } from "../transcript/view.ts";

/** The chats that a block's notes name. Each note is read by itself, since one turn may have several branches. */
export function relativesIn(block: Block): Relative[] {
  const kinds = (["parent", "from", "branch"] as const).filter((kind) => kind in bodyOf(block).note);
  return kinds.flatMap((kind) =>
    block.raw.split(/[\r\n]/).flatMap((line) => {
      const path = splitNotes(line).note[kind];
      return typeof path === "string" && path !== "" ? { kind, path } : [];
    }),
  );
}

interface ChatLink extends Relative {
  /** The index of the block that holds the link. */
  readonly block: number;
  readonly exists: boolean;
}

/** All of a chat's links to other chats, with absolute paths. */
export function chatLinks(chatPath: string, { blocks }: Chat): ChatLink[] {
  return blocks.flatMap((block, index) =>
    relativesIn(block).map(({ kind, path: target }) => {
      const path = resolveLink(dirname(chatPath), target);
      return { kind, path, block: index, exists: existsSync(path) };
    }),
  );
}
