import * as vscode from "vscode";
import { notify } from "../notices.ts";
import { statusChanged } from "../runs.ts";
import { subjectOf, type Waiting, waiting } from "../waiting.ts";
import type { Panel } from "./panel.ts";
import { revealPanel } from "./presence.ts";
import { strings } from "./strings.ts";

/** Hands the page what runs wait for. While the panel is hidden, a badge and a notice say so. */
export function announceWaiting(
  view: vscode.WebviewView,
  panel: Panel,
): vscode.Disposable & { announce(): void } {
  const announced = new WeakSet<Waiting>();
  let sentIds: string | undefined;

  function announce(): void {
    const all = [...waiting.values()];
    panel.push({ waiting: all.map((entry) => entry.view) });
    sentIds = String([...waiting.keys()]);
    // VS Code keeps a badge that is merely unset.
    view.badge = { value: all.length, tooltip: strings.waitingRuns(all.length) };
    for (const entry of all.filter((it) => it.onlyInPanel && !view.visible && !announced.has(it))) {
      announced.add(entry);
      notify("warning", strings.runWaits(subjectOf(entry.view)), {
        [strings.show]: () => revealPanel(entry.view.owner),
      });
    }
  }

  const watches = vscode.Disposable.from(
    statusChanged.event(() => sentIds !== String([...waiting.keys()]) && announce()),
    view.onDidChangeVisibility(announce),
  );
  return { announce, dispose: () => watches.dispose() };
}
