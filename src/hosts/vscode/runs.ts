import * as vscode from "vscode";
import type { RunEvent } from "../../agent/events.ts";
import { isInside } from "../../common/paths.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Ending } from "../webview/chat-protocol.ts";
import { activeChat, isChat } from "./chat-documents.ts";

const OUTPUT_TAIL = 2000;

type Activity =
  | { readonly kind: "working"; readonly label: string }
  | { readonly kind: "retrying"; readonly at: number; readonly reason: string };

export interface Run {
  /** The chat's, with its links resolved. */
  readonly path: string;
  /** Where it was started, and so where it asks. */
  readonly home: "editor" | "panel";
  /** The chats that it has delegated to. */
  readonly subTasks: { readonly path: string; readonly task: string }[];
  /** The end of what the present step has printed. */
  output: string;
  readonly signal: AbortSignal;
  /** Resolves when the run has finished writing. */
  ended(): Promise<void>;
  /** Resolves as `ended` does. */
  cancel(): Promise<void>;
  activity: Activity;
  model?: string;
}

/** This window's runs by their `path`, the oldest first. */
export const runs = new Map<string, Run>();
/** A run began, ended, went on to another activity or asks something, or a command changed a setting. */
export const statusChanged = new vscode.EventEmitter<void>();
/** A run has printed more, or begun a sub-task. */
export const runOutput = new vscode.EventEmitter<void>();
/** By real path, why a chat's last run ended early. */
export const endings = new Map<string, Ending>();

export function runAt(realChatPath: string): Run | undefined {
  return runs.get(realChatPath);
}

export function runOf(document: vscode.TextDocument | undefined): Run | undefined {
  return runs.size > 0 && document && isChat(document) ? runAt(realPath(document.fileName)) : undefined;
}

/** The chat's own run, or the one that delegated to it. */
export function runBehind(realChatPath: string): Run | undefined {
  const delegates = ({ subTasks }: Run): boolean => subTasks.some(({ path }) => path === realChatPath);
  return runAt(realChatPath) ?? [...runs.values()].find(delegates);
}

export function noteEvent(run: Run, event: RunEvent): void {
  if (event.type === "delegated") run.subTasks.push({ path: event.path, task: event.task });
  if (event.type === "result") run.output = "";
  if (event.type === "progress") run.output = (run.output + event.text).slice(-OUTPUT_TAIL);
  if (event.type === "delegated" || event.type === "progress") runOutput.fire();
  if (event.type === "request") run.model = event.model;
  const last = run.activity;
  const next = activityAfter(event, run.model ?? "");
  if (!next || (last.kind === "working" && next.kind === "working" && last.label === next.label)) return;
  run.activity = next;
  statusChanged.fire();
}

/** The active chat's run, else the newest. */
export function runInView(): Run | undefined {
  return runOf(activeChat()) ?? [...runs.values()].at(-1);
}

/** A run saves what it has before its chat is renamed or deleted, and so never writes to the old path. */
export function cancelRunsOfMovedChats(): vscode.Disposable {
  const cancelIn = (places: readonly vscode.Uri[]): Promise<unknown> => {
    const isMoved = ({ path }: Run): boolean => places.some(({ fsPath }) => isInside(realPath(fsPath), path));
    return Promise.all([...runs.values()].filter(isMoved).map((run) => run.cancel()));
  };
  const { onWillRenameFiles, onWillDeleteFiles } = vscode.workspace;
  return vscode.Disposable.from(
    onWillRenameFiles((event) => event.waitUntil(cancelIn(event.files.map(({ oldUri }) => oldUri)))),
    onWillDeleteFiles((event) => event.waitUntil(cancelIn(event.files))),
  );
}

function activityAfter(event: RunEvent, model: string): Activity | undefined {
  switch (event.type) {
    case "request":
    case "text":
    case "thinking":
      return { kind: "working", label: model };
    case "callStarted":
    case "call":
      return { kind: "working", label: event.name };
    case "status":
      return { kind: "working", label: event.message };
    case "retry":
      return { kind: "retrying", at: Date.now() + event.waitMs, reason: event.reason };
    default:
      return undefined;
  }
}
