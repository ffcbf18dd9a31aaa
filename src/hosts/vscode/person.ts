import * as vscode from "vscode";
import type { Choice, Person } from "../../common/person.ts";
import { withoutIcons, withoutLinks } from "./notices.ts";
import { strings } from "./strings.ts";

interface Item extends Choice {
  readonly picked?: boolean;
}

const LIST = { ignoreFocusOut: true, matchOnDetail: true };

export const person: Person = {
  async confirm(question, detail): Promise<boolean> {
    // Enter presses the first button.
    const buttons = [strings.no, strings.yes];
    return (
      (await vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons)) === strings.yes
    );
  },
  async choose(question, choices): Promise<number | undefined> {
    return (await vscode.window.showQuickPick(choices.map(itemOf), { ...LIST, title: question }))?.index;
  },
  input: async (question, options) =>
    vscode.window.showInputBox({
      prompt: withoutLinks(question),
      value: options?.initial,
      password: options?.secret,
      ignoreFocusOut: true,
    }),
  async openUrl(url): Promise<void> {
    // It takes a string too. A `Uri` would decode the query, where `%26` and `&` differ.
    await vscode.env.openExternal(url as unknown as vscode.Uri);
  },
  forward: async (url) => (await vscode.env.asExternalUri(vscode.Uri.parse(url))).toString(true),
};

/** Undefined when dismissed. */
export async function pick<T>(
  question: string,
  options: readonly T[],
  describe: (option: T) => Item,
): Promise<T | undefined> {
  const index = await person.choose(question, options.map(describe));
  return index === undefined ? undefined : options[index];
}

/** Undefined when dismissed. */
export async function pickMany<T>(
  question: string,
  options: readonly T[],
  describe: (option: T) => Item,
): Promise<T[] | undefined> {
  const items = options.map((option, index) => ({ ...itemOf(describe(option), index), option }));
  const picked = await vscode.window.showQuickPick(items, { ...LIST, title: question, canPickMany: true });
  return picked?.map(({ option }) => option);
}

function itemOf({ label, detail, picked }: Item, index: number): vscode.QuickPickItem & { index: number } {
  return { label: withoutIcons(label), detail: detail && withoutIcons(detail), picked, index };
}
