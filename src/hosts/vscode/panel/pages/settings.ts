import * as vscode from "vscode";
import { peekSettings } from "../../../../app/settings/load.ts";
import { writeUserSetting } from "../../../../app/settings/write.ts";
import { addRule, permissionsView, removeRule } from "../../../../app/setup/forms/permissions.ts";
import { serverViews } from "../../../../app/setup/forms/servers.ts";
import { clearCaches, storageView } from "../../../../app/setup/forms/storage.ts";
import { createServer, deleteServer } from "../../../../app/setup/mcp-servers.ts";
import { listSkills } from "../../../../app/skills/selection.ts";
import { dataFolder } from "../../../../storage/folders.ts";
import { makePrivateFolder } from "../../../../storage/private-files.ts";
import { remembered } from "../../../../storage/workspace-record.ts";
import type { SettingsRequests, SkillsView } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import { openConfigFile } from "../../commands/settings.ts";
import type { Session } from "../../session.ts";
import type { Changing } from "./watch.ts";

export function settingsHandlers({ host, mcp }: Session, changing: Changing): Handlers<SettingsRequests> {
  return {
    generalSettings(): ReturnType<SettingsRequests["generalSettings"]> {
      const { language, warnings } = peekSettings(host);
      return { language, warnings };
    },
    setLanguage: (language) => changing(writeUserSetting(host, "language", language)),
    openConfigFile,
    permissions: () => permissionsView(host),
    setDefaultPreset: (preset) => changing(writeUserSetting(host, "preset", preset)),
    addRule: (verdict, rule) => changing(addRule(host, verdict, rule)),
    removeRule: (verdict, rule) => changing(removeRule(host, verdict, rule)),
    revokeApproval: (id) => changing(remembered(host.roots(), "approvals").remove(id)),
    servers: () => serverViews(host, mcp),
    refreshServers: async () => changing((await mcp()).refresh()),
    addServer: (name, line) => changing(createServer(host, name, line)),
    removeServer: (name) => changing(deleteServer(host, name)),
    installedSkills(): SkillsView {
      const { skills, problems } = listSkills(host);
      return {
        skills,
        problems: problems.map((it) => ({ ...it, path: vscode.workspace.asRelativePath(it.path) })),
      };
    },
    storage: storageView,
    openDataFolder,
    clearCaches,
  };
}

/** The file manager of this machine cannot show a remote folder, so that one opens in a window. */
async function openDataFolder(): Promise<void> {
  makePrivateFolder(dataFolder());
  const uri = vscode.Uri.file(dataFolder());
  if (vscode.env.remoteName)
    await vscode.commands.executeCommand("vscode.openFolder", uri, { forceNewWindow: true });
  else await vscode.commands.executeCommand("revealFileInOS", uri);
}
