import * as vscode from "vscode";
import { configFilePath, configFolder } from "../../../../storage/folders.ts";
import { makePrivateFolder } from "../../../../storage/private-files.ts";
import { realPath } from "../../../../storage/real-path.ts";
import { statusChanged } from "../../runs.ts";
import type { Panel } from "../panel.ts";

/** Waits for a change to the settings, then has the panel show it, even one that failed half way. */
export type Changing = (change: unknown) => Promise<void>;

/** Changes made by hand or in the terminal reach the pages too. */
export function followSettings(panel: Panel): Changing {
  let settingsVersion = 0;
  const announce = (): void => {
    panel.push({ settingsVersion: ++settingsVersion });
    panel.chat.refresh();
    statusChanged.fire();
  };
  panel.subscriptions.push(
    watch(inOwnFolder(configFolder(), "config.json"), announce),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("chatmd") && announce()),
    // The watcher misses a file that is a link, as in many dotfile repositories.
    vscode.workspace.onDidSaveTextDocument(({ fileName }) => isConfigFile(fileName) && announce()),
    vscode.workspace.onDidGrantWorkspaceTrust(announce),
    vscode.workspace.onDidChangeWorkspaceFolders(announce),
  );
  return async (change) => void (await Promise.resolve(change).finally(announce));
}

function isConfigFile(path: string): boolean {
  return realPath(path) === realPath(configFilePath());
}

/** It makes the folder, which must exist to be watched. */
export function inOwnFolder(folder: string, glob: string): vscode.RelativePattern {
  makePrivateFolder(folder);
  return new vscode.RelativePattern(vscode.Uri.file(folder), glob);
}

export function watch(pattern: vscode.GlobPattern, changed: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(changed);
  return watcher;
}
