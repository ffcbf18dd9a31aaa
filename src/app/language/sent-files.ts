import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { linkedPath, snapshotKey, wordsHash } from "../../agent/attachments.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { sha256 } from "../../common/hash.ts";
import { linksOf } from "../../prompt/user-content.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { chatSnapshots } from "../../storage/snapshots.ts";
import { versionOf } from "../../storage/stats.ts";
import { unsavedBytes } from "../../tools/builtin/text-file.ts";
import type { Host } from "../host.ts";

export interface SentFiles {
  /** The targets of a message whose files are no longer what was sent. */
  changed(chat: Chat, block: Block): string[];
  /** The next request reads the file anew, through the gate like any attachment. */
  refresh(chat: Chat, block: Block, target: string): void;
}

const hashOf = perBlock((block) => ({ hash: linksOf(block).length > 0 ? wordsHash(block) : undefined }));

export function sentFiles(realChatPath: string, editor?: Host["editor"]): SentFiles {
  const state = stateFolder(realChatPath);
  /** By snapshot, the outcome of the last comparison, which holds until either side is written. */
  const compared = new Map<string, { stamp: string; differs: boolean }>();

  function differs(key: string, target: string): boolean {
    const snapshots = chatSnapshots(state);
    const sent = snapshots.hashOf(key);
    if (sent === undefined) return false;
    try {
      const path = linkedPath(target, dirname(realChatPath));
      const unsaved = unsavedBytes({ editor }, path);
      if (unsaved) return sha256(unsaved) !== sent;
      const stats = statSync(path);
      const stamp = `${sent} ${versionOf(stats)}`;
      if (compared.get(key)?.stamp !== stamp) {
        const bytes = snapshots.get(key);
        const isComparable = Buffer.isBuffer(bytes) && stats.isFile();
        const differs = isComparable && (bytes.length !== stats.size || !bytes.equals(readFileSync(path)));
        compared.set(key, { stamp, differs });
      }
      return compared.get(key)?.differs === true;
    } catch {
      // With the file gone, its snapshot is all that there is to send.
      return false;
    }
  }

  return {
    changed: (chat, block) =>
      [...new Set(linksOf(block).map(({ target }) => target))].filter((target) =>
        differs(keyOf(chat, block, target), target),
      ),
    refresh: (chat, block, target) => chatSnapshots(state).forget(keyOf(chat, block, target)),
  };
}

function keyOf({ blocks }: Chat, block: Block, target: string): string {
  const { hash = "" } = hashOf(block);
  const upToHere = blocks.slice(0, blocks.indexOf(block) + 1);
  const repeat = upToHere.filter((other) => other.role === "user" && hashOf(other).hash === hash).length;
  return snapshotKey(hash, repeat, target);
}
