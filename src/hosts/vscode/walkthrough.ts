import * as vscode from "vscode";
import type { Host } from "../../app/host.ts";
import { setupOf } from "../../app/transcript/setup.ts";
import { parseChat } from "../../chat/parse.ts";
import { statusChanged } from "./runs.ts";

/** Left to itself, VS Code would tick a step when its button is pressed, whatever came of that. */
export function tickStep(step: "model" | "permissions"): void {
  void vscode.commands.executeCommand("setContext", `chatmd.walkthrough.${step}`, true);
}

/** Once there is a config, whether a command, the sidebar or a first run made it. */
export function tickModelStepWhenDone(host: Host): vscode.Disposable {
  const check = (): void => {
    if (setupOf(host, parseChat("")).configs.length === 0) return;
    tickStep("model");
    watches.dispose();
  };
  const watches = vscode.Disposable.from(
    statusChanged.event(check),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("chatmd") && check()),
  );
  check();
  return watches;
}
