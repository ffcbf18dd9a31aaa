import { basename } from "node:path";
import * as vscode from "vscode";
import type { RunEvent } from "../../agent/events.ts";
import type { RunOptions } from "../../app/engine.ts";
import { noteEvent, type Run, runs, statusChanged } from "./activity.ts";
import { bufferFile } from "./buffer/buffer-file.ts";
import { chatSettings } from "./chat-settings.ts";
import { showFailure } from "./failures.ts";
import { caretToEnd, followReply } from "./follow.ts";
import { command, notify } from "./notices.ts";
import { warnOfOriginal } from "./original-extension.ts";
import { logEvent } from "./output.ts";
import type { Session } from "./session.ts";
import { strings } from "./strings.ts";

interface Start extends Pick<RunOptions, "resume" | "executePlan"> {
  /** Writes the block that asks for the run, once nothing stands in the run's way. */
  readonly prepare?: () => Promise<void>;
}

/** Every run in the editor starts here, and only from a command. It returns at once. */
export function startRun(session: Session, document: vscode.TextDocument, start: Start = {}): void {
  const { uri, fileName } = document;
  if (runs.has(fileName)) return void vscode.window.setStatusBarMessage(strings.alreadyRunning, 3000);
  if (warnOfOriginal()) return;
  const controller = new AbortController();
  const run: Run = {
    uri,
    activity: { kind: "working", label: strings.starting },
    async cancel(): Promise<void> {
      controller.abort();
      await ended;
    },
  };
  runs.set(fileName, run);
  statusChanged.fire();
  const following = followReply(document);
  const retry = async (): Promise<void> => startRun(session, await vscode.workspace.openTextDocument(uri));
  const ended = runToEnd(session, document, run, start, controller.signal)
    .catch((error) => showFailure(error, retry))
    .finally(() => {
      following.dispose();
      runs.delete(fileName);
      statusChanged.fire();
    });
}

async function runToEnd(
  session: Session,
  document: vscode.TextDocument,
  run: Run,
  { prepare, ...options }: Start,
  signal: AbortSignal,
): Promise<void> {
  const name = basename(document.fileName);
  const onEvent = (event: RunEvent): void => {
    noteEvent(run, event);
    logEvent(name, event);
    if (event.type === "warning") warnOnce(event.message);
  };
  caretToEnd(document);
  await prepare?.();
  const outcome = await (await session.engine()).run(bufferFile(document), { ...options, signal, onEvent });
  if (outcome === "idle") vscode.window.setStatusBarMessage(strings.nothingToSend, 3000);
  if (outcome === "edited")
    notify("info", strings.stoppedByEdit(name), {
      [strings.resume]: command("chatmd.resumeStreaming", run.uri),
    });
  if (outcome === "done" && chatSettings(document).mode === "plan")
    notify("info", strings.planIsReady(name), { [strings.runPlan]: command("chatmd.runPlan", run.uri) });
}

const warned = new Set<string>();

function warnOnce(message: string): void {
  if (!warned.has(message)) notify("warning", message);
  warned.add(message);
}
