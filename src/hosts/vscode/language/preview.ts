import * as vscode from "vscode";
import type { Highlight } from "../../../app/language/markdown.ts";
import { previewer } from "../../../app/language/preview.ts";
import { parseChat } from "../../../chat/parse.ts";
import { chatOf } from "../buffer/buffers.ts";
import { isChat } from "../chat-documents.ts";

let render: ReturnType<typeof previewer> | undefined;

/** A preview may also show a chat that is no file, such as its version in Git. */
export function previewOf(uri: vscode.Uri, highlight: Highlight): string {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  render ??= previewer(highlight);
  return render(document && isChat(document) ? chatOf(document) : parseChat(document?.getText() ?? ""));
}
