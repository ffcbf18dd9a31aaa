import * as vscode from "vscode";
import { NoModelFailure } from "../../app/models/select-config.ts";
import { strings as modelStrings } from "../../app/models/strings.ts";
import { strings as settingsStrings } from "../../app/settings/strings.ts";
import { Failure, messageOf, SettingsFailure } from "../../common/failure.ts";
import { ProviderFailure } from "../../providers/reply.ts";
import { ReplacedOnDisk } from "../../storage/disk-file.ts";
import { configFilePath } from "../../storage/folders.ts";
import { type Buttons, command, FixableFailure, notify } from "./notices.ts";
import { output } from "./output.ts";
import { strings } from "./strings.ts";

/** One message, with a button to the fix where there is one. */
export function showFailure(error: unknown, retry?: () => unknown): void {
  if (error instanceof Failure) return void notify("error", error.message, fixesFor(error, retry));
  output().appendLine(`\n${error instanceof Error ? error.stack : error}`);
  notify("error", strings.unexpected(messageOf(error)), { [strings.showDetails]: () => output().show() });
}

function fixesFor(failure: Failure, retry?: () => unknown): Buttons {
  if (failure instanceof FixableFailure) return failure.fixes;
  if (failure instanceof ReplacedOnDisk) {
    const compare = command("workbench.files.action.compareWithSaved", vscode.Uri.file(failure.path));
    return { [strings.compareWithDisk]: compare };
  }
  const editConfig = { [strings.editConfig]: command("chatmd.editApiConfig") };
  if (failure instanceof NoModelFailure) return { [strings.addConfig]: command("chatmd.addApiConfig") };
  if (failure instanceof ProviderFailure)
    return { ...(retry && { [strings.tryAgain]: retry }), ...editConfig };
  if (!(failure instanceof SettingsFailure)) return {};
  // Such a message names the place where the fault lies.
  const places: [name: string, fix: Buttons][] = [
    [modelStrings.enterKeyInEditor, editConfig],
    [configFilePath(), { [strings.openConfigFile]: command("chatmd.openConfigFile") }],
    [settingsStrings.userSettings, { [strings.openSettings]: command("workbench.action.openSettingsJson") }],
    [
      settingsStrings.workspaceSettings,
      { [strings.openSettings]: command("workbench.action.openWorkspaceSettingsFile") },
    ],
    ["selectedConfig", { [strings.selectApiConfig]: command("chatmd.selectApiConfig") }],
  ];
  return places.find(([name]) => failure.message.includes(name))?.[1] ?? {};
}
