import * as vscode from "vscode";
import { foldersAbove } from "../../../common/paths.ts";
import { realPath } from "../../../storage/real-path.ts";

/** A checkout writes many files. */
const QUIET_MS = 200;

/** Tells when any program changes one of some files of the workspace. With no files, it watches nothing. */
export class FileWatch {
  private watcher: vscode.FileSystemWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;
  private paths: ReadonlySet<string> = new Set();

  constructor(private readonly onChange: () => void) {}

  watch(realPaths: readonly string[]): void {
    // A folder that is deleted is reported in place of its files.
    this.paths = new Set(realPaths.flatMap((path) => [path, ...foldersAbove(path)]));
    if (realPaths.length === 0) this.dispose();
    else this.watcher ??= this.start();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher?.dispose();
    this.watcher = undefined;
  }

  private start(): vscode.FileSystemWatcher {
    // With a plain pattern, VS Code shares the watcher that it has for the workspace.
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      event(({ fsPath }) => {
        if (!this.paths.has(realPath(fsPath))) return;
        clearTimeout(this.timer);
        this.timer = setTimeout(this.onChange, QUIET_MS);
      });
    return watcher;
  }
}
