import * as vscode from "vscode";
import { turnNumber } from "../../../app/language/turn-place.ts";
import { statusOf } from "../../../app/review/describe.ts";
import { type ChangedFile, changedFiles, reviewedPaths } from "../../../app/review/review.ts";
import { lineCounts } from "../../../app/review/text-diff.ts";
import type { Handlers } from "../../webview/protocol.ts";
import type { ReviewRequests } from "../../webview/review/protocol.ts";
import type { Panel } from "../panel/panel.ts";
import { runAt, runs, statusChanged } from "../runs.ts";
import { rewind } from "./commands.ts";
import { openDiff } from "./diff-view.ts";
import { FileWatch } from "./file-watch.ts";
import { applyVerdict } from "./verdicts.ts";

export function reviewHandlers(panel: Panel): Handlers<ReviewRequests> {
  const { host } = panel.session;
  /** What the page shows, which is what a person's verdict is about. */
  let listed = { path: "", files: [] as readonly ChangedFile[] };
  const named = (shown?: string): ChangedFile[] =>
    listed.files.filter((file) => (shown ?? file.shown) === file.shown);

  async function list(): Promise<void> {
    const { path } = panel.chat;
    const files = path ? await changedFiles(host, path) : [];
    onDisk.watch(path ? reviewedPaths(path) : []);
    if (JSON.stringify({ path, files }) === JSON.stringify(listed)) return;
    listed = { path, files };
    const views = files.map((file) => ({
      shown: file.shown,
      status: statusOf(file),
      lines: lineCounts(file),
      mixed: file.mixed === true,
      unsaved: file.unsaved === true,
    }));
    panel.push({ changes: { path, files: views } });
  }

  // A fault that matters shows when the page itself asks.
  const relist = (): unknown => runAt(panel.chat.path) ?? list().catch(() => {});
  const onDisk = new FileWatch(relist);
  panel.subscriptions.push(
    onDisk,
    statusChanged.event(() => runs.size === 0 && relist()),
    vscode.workspace.onDidSaveTextDocument(() => listed.files.length > 0 && relist()),
    // Reverting a file drops the edits of its unsaved text.
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => !document.isDirty && listed.files.some(({ unsaved }) => unsaved) && relist(),
    ),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && relist()),
  );

  return {
    listChanges(): Promise<void> {
      // The page may have loaded anew.
      listed = { ...listed, path: "" };
      return list();
    },
    async openChange(shown): Promise<void> {
      await list();
      for (const file of named(shown)) await openDiff(listed.path, file);
    },
    passOnChange: (verdict, shown) =>
      applyVerdict(host, listed.path, verdict, { files: named(shown) }).finally(list),
    rewindTo(id): Promise<void> {
      const { path, transcript } = panel.chat;
      const turn = turnNumber(transcript.chat, transcript.placeOf(id).turn.block);
      return rewind(panel.session, { path, turn }).finally(list);
    },
  };
}
