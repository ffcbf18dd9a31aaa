import * as vscode from "vscode";
import type { RunEvent } from "../../agent/events.ts";

let channel: vscode.OutputChannel | undefined;

export function output(): vscode.OutputChannel {
  channel ??= vscode.window.createOutputChannel("ChatMD");
  return channel;
}

/** Shows what the chat does not: a command's output while it runs, and why a request is tried again. */
export function logEvent(chat: string, event: RunEvent): void {
  if (event.type === "call") output().append(`\n[${chat}] ${event.summary}\n`);
  if (event.type === "progress") output().append(event.text);
  if (event.type === "retry") output().append(`\n[${chat}] ${event.reason}\n`);
  if (event.type === "warning") output().append(`\n[${chat}] ${event.message}\n`);
}
