import * as vscode from "vscode";
import { sizeText, statusOf } from "../../../app/review/describe.ts";
import type { ChangedFile } from "../../../app/review/review.ts";
import { strings as shared } from "../../../app/review/strings.ts";
import { totals } from "../../../app/review/text-diff.ts";
import { strings } from "./strings.ts";
import type { Verdict } from "./verdicts.ts";

const ICONS = { A: "diff-added", D: "diff-removed", M: "diff-modified" } as const;

type Picked =
  { readonly open: ChangedFile } | { readonly verdict: Verdict; readonly files: readonly ChangedFile[] };

/** Enter opens a file. The buttons keep or undo it, and those in the title all of them. */
export function pickChange(files: readonly ChangedFile[]): Promise<Picked | undefined> {
  const buttons = (keep: string, undo: string): vscode.QuickInputButton[] => [
    { iconPath: new vscode.ThemeIcon("check"), tooltip: keep },
    { iconPath: new vscode.ThemeIcon("discard"), tooltip: undo },
  ];
  const [forAll, forOne] = [buttons(strings.keepAll, strings.undoAll), buttons(strings.keep, strings.undo)];
  const verdictOf = (button: vscode.QuickInputButton): Verdict =>
    button === forAll[0] || button === forOne[0] ? "keep" : "undo";
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { file: ChangedFile }>();
  const total = totals(files);
  picker.title = shared.changed(total.files, total.added, total.removed);
  picker.buttons = forAll;
  picker.items = files.map((file) => ({
    file,
    label: file.shown,
    iconPath: new vscode.ThemeIcon(ICONS[statusOf(file)]),
    description: `${sizeText(file)}${file.mixed ? ` · ${shared.mixed}` : ""}`,
    buttons: forOne,
  }));
  return new Promise<Picked | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0] && { open: picker.selectedItems[0].file }));
    picker.onDidTriggerButton((button) => resolve({ verdict: verdictOf(button), files }));
    picker.onDidTriggerItemButton(({ button, item }) =>
      resolve({ verdict: verdictOf(button), files: [item.file] }),
    );
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
