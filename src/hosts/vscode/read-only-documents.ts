import * as vscode from "vscode";

export const READ_ONLY_SCHEME = "chatmd";

const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

export function provideReadOnlyDocuments(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(READ_ONLY_SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ path }) => texts.get(path) ?? "",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
      if (isClosed && uri.scheme === READ_ONLY_SCHEME) texts.delete(uri.path);
    }),
  );
}

/** The last part of `path` is the tab's name, and its ending picks the language. */
export function readOnlyDocument(path: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: READ_ONLY_SCHEME, path: `/${path}` });
  const isUpdate = texts.has(uri.path);
  texts.set(uri.path, text);
  if (isUpdate) changed.fire(uri);
  return uri;
}

export async function showReadOnly(name: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(readOnlyDocument(name, text), {
    viewColumn: vscode.ViewColumn.Beside,
  });
}
