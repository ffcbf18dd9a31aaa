import * as vscode from "vscode";
import type { RunEvent } from "../../agent/events.ts";

export type Activity =
  | { readonly kind: "working"; readonly label: string }
  | { readonly kind: "retrying"; readonly at: number; readonly reason: string };

export interface Run {
  readonly uri: vscode.Uri;
  /** Resolves when the run has written its last word. */
  cancel(): Promise<void>;
  activity: Activity;
  model?: string;
}

/** This window's runs by their chat's path, the oldest first. */
export const runs = new Map<string, Run>();
export const statusChanged = new vscode.EventEmitter<void>();

export function noteEvent(run: Run, event: RunEvent): void {
  if (event.type === "request") run.model = event.model;
  const last = run.activity;
  const next = activityAfter(event, run.model ?? "");
  if (!next || (last.kind === "working" && next.kind === "working" && last.label === next.label)) return;
  run.activity = next;
  statusChanged.fire();
}

/** The active chat's run, else the newest. */
export function runInView(): Run | undefined {
  return runs.get(vscode.window.activeTextEditor?.document.fileName ?? "") ?? [...runs.values()].at(-1);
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
