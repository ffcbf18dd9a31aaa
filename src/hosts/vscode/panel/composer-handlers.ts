import { statSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { discardAttachment, keepPasted, saveDraft } from "../../../app/transcript/drafts.ts";
import type { Attached } from "../../../app/transcript/view.ts";
import { Failure } from "../../../common/failure.ts";
import type { ComposerRequests } from "../../webview/chat-protocol.ts";
import type { Handlers } from "../../webview/protocol.ts";
import { mentions } from "./mentions.ts";
import type { Panel } from "./panel.ts";
import { acceptSlash, listPrompts, listSlash } from "./slash.ts";
import { strings } from "./strings.ts";

export function composerHandlers(panel: Panel): Handlers<ComposerRequests> {
  const { host } = panel.session;
  const mention = mentions(host);
  return {
    saveDraft: (chat, draft) => saveDraft(host.roots(), chat, draft),
    mentions: mention.suggest,
    slashCommands: () => listSlash(panel),
    mcpPrompts: () => listPrompts(panel),
    accept: async (suggestion) => (await mention.accept(suggestion)) ?? acceptSlash(panel, suggestion),
    attachBytes: (name, base64) => keepPasted(name, Buffer.from(base64, "base64")),
    async attachFiles(dropped): Promise<Attached[]> {
      const uris =
        dropped?.map(droppedUri) ??
        (await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: strings.attach }));
      return (uris ?? []).map(({ scheme, fsPath: path }) => {
        if (scheme !== "file" || !statSync(path, { throwIfNoEntry: false })?.isFile())
          throw new Failure(strings.notAFile(path));
        return { name: basename(path), path };
      });
    },
    detach: discardAttachment,
  };
}

/** A drop is in the window's words: in a remote one, this machine's files are remote, and `file:` is its own. */
function droppedUri(address: string): vscode.Uri {
  const uri = vscode.Uri.parse(address);
  if (uri.scheme === "vscode-remote") return vscode.Uri.file(uri.path);
  if (vscode.env.remoteName) throw new Failure(strings.localFile(basename(uri.path)));
  return uri;
}
