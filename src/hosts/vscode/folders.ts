import { basename } from "node:path";
import * as vscode from "vscode";
import { followRoots } from "../../app/folder-change.ts";
import { showFailure } from "./failures.ts";
import { notify } from "./notices.ts";
import { chatInSight } from "./panel/presence.ts";
import { endings, type Run, runs, statusChanged } from "./runs.ts";
import type { Session } from "./session.ts";
import { strings } from "./strings.ts";

/** code-server opens an untitled workspace as the file that holds it. */
const UNTITLED = /^untitled:|\/Untitled-\d+\.code-workspace$/;

/** Comes before any command or view, so that they find the preset already carried over. */
export function followFolders(session: Session, storage: vscode.Uri | undefined): vscode.Disposable {
  const { host } = session;
  let roots = host.roots().join("\n");
  const follow = (): void => {
    const file = vscode.workspace.workspaceFile;
    try {
      // In a browser, all untitled workspaces have one address, but each has storage of its own.
      if (file) followRoots(host, { id: (storage ?? file).fsPath, untitled: UNTITLED.test(`${file}`) });
    } catch (error) {
      showFailure(error);
    }
    statusChanged.fire();
  };
  follow();
  return vscode.workspace.onDidChangeWorkspaceFolders(() => {
    if (roots === host.roots().join("\n")) return;
    roots = host.roots().join("\n");
    for (const run of runs.values()) void stop(session, run);
    follow();
  });
}

/** A run's tools, rules and sandbox are made for the roots that it began with. */
async function stop(session: Session, run: Run): Promise<void> {
  const { path } = run;
  endings.set(path, { kind: "paused", message: strings.foldersChanged });
  await run.cancel();
  if (chatInSight() === path) return;
  notify("info", `${basename(path)}: ${strings.foldersChanged}`, {
    [strings.resume]: async () =>
      (await import("./run-chat.ts")).startPanelRun(session, path, { resume: true }),
  });
}
