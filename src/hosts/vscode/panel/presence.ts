import * as vscode from "vscode";

/** What the rest of the extension uses of the panel, without loading its code. */
interface Presence {
  /** The real path of the chat that a person can see in it now. */
  chatInSight(): string | undefined;
  /** Shows the chat page, with this chat if given, and puts the keyboard in the message box. */
  reveal(path?: string): void;
}

let present: Presence | undefined;
let whenLoaded: ((panel: Presence) => void) | undefined;

/** Called when the page has loaded, and with nothing when it is gone. */
export function setPresence(panel?: Presence): void {
  present = panel;
  if (panel) whenLoaded?.(panel);
  whenLoaded = undefined;
}

export function chatInSight(): string | undefined {
  return present?.chatInSight();
}

export async function revealPanel(path?: string): Promise<void> {
  await vscode.commands.executeCommand("chatmd.panel.focus");
  if (present) present.reveal(path);
  else whenLoaded = (panel) => panel.reveal(path);
}
