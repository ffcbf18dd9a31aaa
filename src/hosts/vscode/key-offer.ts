import * as vscode from "vscode";
import type { Host } from "../../app/host.ts";
import { keysInSettings } from "../../app/setup/keys.ts";
import { command, notify } from "./notices.ts";
import { strings } from "./strings.ts";

const OFFERED = "keysOffered";

/** Once for each config whose key is written out. */
export function offerToMoveKeys(host: Host, memory: vscode.Memento): vscode.Disposable {
  const offer = (): void => {
    const offered = memory.get<string[]>(OFFERED, []);
    const names = configsWithKeys(host).filter((name) => !offered.includes(name));
    if (names.length === 0) return;
    void memory.update(OFFERED, [...offered, ...names]);
    notify("info", strings.keysInSettings(names.join(", ")), {
      [strings.moveKeys]: command("chatmd.moveKeys"),
    });
  };
  offer();
  return vscode.workspace.onDidChangeConfiguration(
    (event) => event.affectsConfiguration("chatmd.apiConfigs") && offer(),
  );
}

function configsWithKeys(host: Host): string[] {
  try {
    return keysInSettings(host).map(({ entry }) => entry.name);
  } catch {
    // Broken settings are reported when a run needs them.
    return [];
  }
}
