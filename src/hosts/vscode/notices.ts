import * as vscode from "vscode";
import { Failure } from "../../common/failure.ts";
import { strings } from "./strings.ts";

/** A button's label, and what it does. */
export type Buttons = Readonly<Record<string, () => unknown>>;

const SHOW = {
  info: "showInformationMessage",
  warning: "showWarningMessage",
  error: "showErrorMessage",
} as const;

/** About what a notice's line holds. In UTF-8, a Chinese character counts for more than its width. */
const LINE_BYTES = 50;

/** Returns at once: a notification may stay unanswered for ever. */
export function notify(level: keyof typeof SHOW, message: string, buttons: Buttons = {}): void {
  const labels = Object.keys(buttons);
  // Without a button, a notice is cut to one line.
  if (labels.length === 0 && Buffer.byteLength(message) > LINE_BYTES) labels.push(strings.dismiss);
  void vscode.window[SHOW[level]](withoutLinks(message), ...labels).then(
    (label) => label && buttons[label]?.(),
  );
}

export function command(id: string, ...values: unknown[]): () => Thenable<unknown> {
  return () => vscode.commands.executeCommand(id, ...values);
}

/** Notifications and prompts make `[text](command:…)` a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** In a list, an action or the status bar, a command's `$(date)` would be an icon, and so vanish. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** A fault that knows its own buttons. */
export class FixableFailure extends Failure {
  constructor(
    message: string,
    readonly fixes: Buttons,
  ) {
    super(message);
  }
}
