import * as vscode from "vscode";
import type { Person } from "../../common/person.ts";
import { withoutLinks } from "./notices.ts";
import { strings } from "./strings.ts";

export const person: Person = {
  async confirm(question, detail): Promise<boolean> {
    // Enter presses the first button.
    const buttons = [strings.no, strings.yes];
    return (
      (await vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons)) === strings.yes
    );
  },
  async choose(question, choices): Promise<number | undefined> {
    const items = choices.map(({ label, detail }, index) => ({ label, detail, index }));
    const options = { title: question, ignoreFocusOut: true, matchOnDetail: true };
    return (await vscode.window.showQuickPick(items, options))?.index;
  },
  input: async (question, options) =>
    vscode.window.showInputBox({
      prompt: withoutLinks(question),
      value: options?.initial,
      password: options?.secret,
      ignoreFocusOut: true,
    }),
  async openUrl(url): Promise<void> {
    await vscode.env.openExternal(vscode.Uri.parse(url, true));
  },
};

/** Undefined when dismissed. */
export async function pick<T>(
  question: string,
  options: readonly T[],
  describe: (option: T) => { label: string; detail?: string },
): Promise<T | undefined> {
  const index = await person.choose(question, options.map(describe));
  return index === undefined ? undefined : options[index];
}
