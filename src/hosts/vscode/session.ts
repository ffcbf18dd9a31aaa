import * as vscode from "vscode";
import type { Engine } from "../../app/engine.ts";
import type { Host } from "../../app/host.ts";
import { setLanguage } from "../../common/language.ts";
import type { McpPool } from "../../tools/mcp/pool.ts";
import { watchBuffers } from "./buffer/buffers.ts";
import { stopWritingChats } from "./buffer/chat-at.ts";
import { onEachChat } from "./chat-documents.ts";
import { catchUpOnReturn } from "./follow.ts";
import { editorHost } from "./host.ts";
import { offerToMoveKeys } from "./key-offer.ts";
import { warnOfOriginal } from "./original-extension.ts";
import { engineHost } from "./questions.ts";
import { provideReadOnlyDocuments } from "./read-only-documents.ts";
import { recoverOpenedChats } from "./recovery.ts";
import { cancelRunsOfMovedChats, runs } from "./runs.ts";
import { showStatus } from "./status-bar.ts";
import { tickModelStepWhenDone } from "./walkthrough.ts";

/** What this window's commands share. */
export interface Session {
  readonly host: Host;
  /** Loaded by the first command that needs it. */
  engine(): Promise<Engine>;
  mcp(): Promise<McpPool>;
  /** `name` is what follows `chatmd.` in the command's id. */
  execute(name: string, value: unknown): Promise<void>;
  showPanelIn(view: vscode.WebviewView): Promise<void>;
  close(): Promise<void>;
}

export function openSession({ secrets, globalState, subscriptions }: vscode.ExtensionContext): Session {
  setLanguage(vscode.env.language);
  const host = editorHost(secrets);
  let engine: Promise<Engine> | undefined;
  const session: Session = {
    host,
    execute: async (name, value) => (await import("./commands/all.ts")).execute(session, name, value),
    engine: () =>
      (engine ??= import("../../app/engine.ts").then(({ createEngine }) => createEngine(engineHost(host)))),
    mcp: async () => (await session.engine()).mcp(),
    showPanelIn: async (view) => (await import("./panel/view.ts")).showPanelIn(view, session),
    async close(): Promise<void> {
      stopWritingChats();
      // Not waited for, since a last edit never returns. The journal has the text.
      for (const run of runs.values()) void run.cancel();
      await (await engine)?.dispose();
    },
  };
  warnOfOriginal();
  subscriptions.push(
    // First, so that all other listeners find a changed chat's parse up to date.
    watchBuffers(),
    recoverOpenedChats(),
    cancelRunsOfMovedChats(),
    catchUpOnReturn(),
    showStatus(host),
    provideReadOnlyDocuments(),
    offerToMoveKeys(host, globalState),
    tickModelStepWhenDone(host),
    supportChatsOnceOpen(session),
  );
  return session;
}

/** The sidebar alone has no use for the text editor's features, so they wait for a chat's document. */
function supportChatsOnceOpen(session: Session): vscode.Disposable {
  let support: Promise<vscode.Disposable> | undefined;
  const start = (): void => {
    support ??= import("./language/support.ts").then(({ supportChats }) => supportChats(session));
  };
  return vscode.Disposable.from(onEachChat(start), { dispose: async () => (await support)?.dispose() });
}
