import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { linkedPath, snapshotKey, wordsHash } from "../../agent/attachments.ts";
import { strings as agentStrings } from "../../agent/strings.ts";
import { findLinks } from "../../chat/links.ts";
import type { Finding } from "../../chat/lint/finding.ts";
import { scanBlock } from "../../chat/lint/scan.ts";
import type { Block } from "../../chat/parse.ts";
import { reference } from "../../chat/references.ts";
import { linksOf } from "../../prompt/user-content.ts";
import type { Snapshots } from "../../storage/snapshots.ts";
import { strings } from "./strings.ts";

/** A missing file stops the turn that is being sent. Once `sent`, its snapshot may stand for it. */
export function missingAttachments(block: Block, chatPath: string, sent: Snapshots | undefined): Finding[] {
  if (block.role !== "user" || linksOf(block).length === 0) return [];
  const { text } = scanBlock(block);
  return findLinks(text).flatMap(({ target, certain, start, end, pivot }): Finding | [] => {
    const path = linkedPath(target, dirname(chatPath));
    if (!certain || existsSync(path) || sent?.get(snapshotKey(wordsHash(block), 1, target)) !== undefined)
      return [];
    const edit = { from: pivot, to: pivot + 1, insert: reference(text.charAt(pivot)) };
    return {
      code: "missing-attachment",
      severity: sent ? "warning" : "error",
      from: start,
      to: start + text.slice(start, end).trimEnd().length,
      message: sent ? strings.sentWithout(target) : agentStrings.missingFile(target, path),
      fix: { title: strings.keepText, edit },
    };
  });
}
