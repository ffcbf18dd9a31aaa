import { basename } from "node:path";
import * as vscode from "vscode";
import type { RunEvent, RunOutcome } from "../../agent/events.ts";
import type { RunOptions } from "../../app/engine.ts";
import { strings as reviewStrings } from "../../app/review/strings.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { realPath } from "../../storage/real-path.ts";
import { bufferFile } from "./buffer/buffer-file.ts";
import { bufferOf } from "./buffer/buffers.ts";
import { catchUp, chatFileAt } from "./buffer/chat-at.ts";
import { documentAt, uriOf } from "./chat-documents.ts";
import { chatSettings } from "./chat-settings.ts";
import { showFailure } from "./failures.ts";
import { caretToEnd, followReply } from "./follow.ts";
import { command, notify } from "./notices.ts";
import { warnOfOriginal } from "./original-extension.ts";
import { logEvent } from "./output.ts";
import { chatInSight } from "./panel/presence.ts";
import { isHeldElsewhere, recoveries } from "./recovery.ts";
import { endings, noteEvent, type Run, runAt, runs, statusChanged } from "./runs.ts";
import type { Session } from "./session.ts";
import { strings } from "./strings.ts";
import { RunWarnings } from "./warnings.ts";

type Options = Pick<RunOptions, "resume" | "executePlan" | "message" | "compact" | "takeOver">;

interface Start extends Options {
  /** Writes the block that asks for the run, once nothing stands in the run's way. */
  readonly prepare?: () => Promise<void>;
  /** It is in Plan mode only to keep it from writing, so there is no plan to offer. */
  readonly isSecondOpinion?: boolean;
}

/** Runs a chat in its editor. It returns at once. */
export function startRun(session: Session, document: vscode.TextDocument, start: Start = {}): void {
  const { uri } = document;
  const path = realPath(uri.fsPath);
  const { prepare, isSecondOpinion, ...options } = start;
  const retry = async (): Promise<void> => startRun(session, await vscode.workspace.openTextDocument(uri));
  // Before `prepare`, whose edit would keep the editor from following the file.
  if (isHeldElsewhere(path)) return void offerTakeOver(session, path);
  launch({ path, home: "editor" }, retry, async (control) => {
    await catchUp(document);
    caretToEnd(document);
    // Before `prepare`: words typed while it loads would lie in the reply's block, with no run to claim them.
    const engine = await session.engine();
    await prepare?.();
    if (session.host.roots().length === 0 && chatSettings(document).mode !== "chat") offerFolderOnce();
    const outcome = await engine.run(bufferFile(document), { ...options, ...control });
    const isPlanning = (): boolean => chatSettings(document).mode === "plan";
    if (outcome === "done" && !options.compact && !isSecondOpinion && isPlanning())
      notify("info", strings.planIsReady(basename(path)), {
        // A notice cannot be withdrawn, and the plan may have been run since.
        [strings.runPlan]: () => isPlanning() && command("chatmd.runPlan", uri)(),
      });
    return outcome;
  });
}

/** Runs the chat at a real path, whether or not it has an editor, and opens none. It returns at once. */
export function startPanelRun(session: Session, path: string, options: Options = {}): void {
  launch(
    { path, home: "panel" },
    () => startPanelRun(session, path),
    async (control) => (await session.engine()).run(chatFileAt(path), { ...options, ...control }),
  );
}

function offerTakeOver(session: Session, path: string): void {
  // The editor may be behind the holder's last write, which `chatFileAt` allows for.
  const takeOver = (): void =>
    launch({ path, home: "editor" }, takeOver, async (control) =>
      (await session.engine()).run(chatFileAt(path), { takeOver: true, ...control }),
    );
  notify("warning", strings.runsElsewhere(basename(path)), { [strings.takeOver]: takeOver });
}

/** Every run in the window starts here, and only when a person asks for it. */
function launch(
  place: Pick<Run, "path" | "home">,
  retry: () => unknown,
  work: (control: Pick<RunOptions, "signal" | "onEvent">) => Promise<RunOutcome>,
): void {
  const { path } = place;
  if (runAt(path)) return void vscode.window.setStatusBarMessage(strings.alreadyRunning, 3000);
  if (warnOfOriginal()) return;
  const controller = new AbortController();
  const run: Run = {
    ...place,
    signal: controller.signal,
    subTasks: [],
    output: "",
    activity: { kind: "working", label: strings.starting },
    ended: () => ended,
    async cancel(): Promise<void> {
      controller.abort();
      await ended;
    },
  };
  runs.set(path, run);
  endings.delete(path);
  statusChanged.fire();

  const name = basename(path);
  const warnings = new RunWarnings();
  const pause = (message: string, resume: () => unknown): void => {
    endings.set(path, { kind: "paused", message });
    if (chatInSight() !== path) notify("info", message, { [strings.resume]: resume });
  };
  const onEvent = (event: RunEvent): void => {
    noteEvent(run, event);
    logEvent(name, event);
    warnings.hear(event);
    if (event.type === "changes" && chatInSight() !== path)
      notify("info", `${name}: ${reviewStrings.changed(event.files, event.added, event.removed)}`, {
        [reviewStrings.review]: command("chatmd.reviewChanges", { path }),
      });
    if (event.type === "paused") pause(event.message, retry);
  };
  const following = followReply(path);
  const start = (): Promise<RunOutcome> => work({ signal: run.signal, onEvent });
  const ended = (recoveries.get(path)?.then(start) ?? start())
    .then((outcome) => {
      if (outcome === "idle") vscode.window.setStatusBarMessage(strings.nothingToSend, 3000);
      if (outcome === "edited") explainEdit(run);
      const shortfall = outcome === "unfinished" && warnings.takeLatest();
      if (shortfall) pause(shortfall, command("chatmd.resumeStreaming", uriOf(path)));
    })
    .catch((error) => {
      endings.set(path, { kind: "failed", message: messageOf(error) });
      if (chatInSight() !== path || !(error instanceof Failure)) showFailure(error, retry);
    })
    .finally(() => {
      warnings.flush();
      following.dispose();
      runs.delete(path);
      statusChanged.fire();
    });
}

let hasOfferedFolder = false;

function offerFolderOnce(): void {
  if (!hasOfferedFolder)
    notify("info", strings.noFolder, { [strings.openFolder]: command("vscode.openFolder") });
  hasOfferedFolder = true;
}

function explainEdit({ path, home }: Run): void {
  const [name, document] = [basename(path), documentAt(path)];
  const wasOnDisk = document ? bufferOf(document).saved.wasReloaded : home === "panel";
  // The file may now be another branch's chat, so there is nothing to resume.
  if (wasOnDisk) notify("warning", strings.stoppedByDisk(name));
  else
    notify("info", strings.stoppedByEdit(name), {
      [strings.resume]: command("chatmd.resumeStreaming", uriOf(path)),
    });
}
