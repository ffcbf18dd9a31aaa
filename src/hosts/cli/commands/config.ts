import { peekSettings } from "../../../app/settings/load.ts";
import { addConfig } from "../../../app/setup/dialogs/add-config.ts";
import { chooseModel, chooseThinkingDepth, excludeModels } from "../../../app/setup/dialogs/choose-model.ts";
import { editConfig, removeConfig, selectConfig } from "../../../app/setup/dialogs/edit-config.ts";
import { reviewWorkspace } from "../../../app/setup/dialogs/review-workspace.ts";
import { moveKeysToSecrets } from "../../../app/setup/keys.ts";
import type { Entry } from "../../../config/layer.ts";
import { configIfReadable, configuredModel } from "../../../config/named-config.ts";
import { settingsProblems } from "../../../config/problems.ts";
import { isSameName } from "../../../config/selection.ts";
import { configFilePath } from "../../../storage/folders.ts";
import { BadArgument, type Command, EXIT, oneOf, readArguments, type Usage } from "../command.ts";
import { type Dialog, runInTerminal } from "../dialog.ts";
import { ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { printTable, tell } from "../terminal/output.ts";

const DIALOGS: Readonly<Record<string, Dialog>> = {
  add: addConfig,
  edit: editConfig,
  remove: removeConfig,
  select: selectConfig,
  model: chooseModel,
  exclude: excludeModels,
  thinking: chooseThinkingDepth,
  "secure-keys": moveKeysToSecrets,
  workspace: reviewWorkspace,
};

export const usage = {
  operands: "[ACTION]",
  summary: ["List, add, edit, remove or select configs", "列出、添加、编辑、删除或选择配置"],
  details: [
    "With no action, lists the configs and marks the selected one. Actions ask in the terminal.",
    "不带操作时列出所有配置，并标出选中的那个。各项操作会在终端里提问。",
  ],
  actions: {
    "add, edit, remove, select": ["Manage named configs", "管理命名配置"],
    "model, exclude, thinking": [
      "Choose the model, hide models, or choose the thinking depth",
      "选择模型、隐藏模型或选择思考深度",
    ],
    "secure-keys": ["Move keys out of the settings file", "把密钥移出设置文件"],
    workspace: [
      "Decide again about this workspace's settings and servers",
      "重新决定是否接受此工作区的设置和服务器",
    ],
  },
  options: ROOT_FLAG,
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const host = terminalHost(values.root);
  const [action, extra] = positionals;
  const dialog = action === undefined ? undefined : DIALOGS[oneOf("config", action, Object.keys(DIALOGS))];
  if (extra !== undefined) throw new BadArgument("stray", extra);
  if (dialog) return runInTerminal(host, dialog);
  const settings = peekSettings(host);
  for (const warning of settingsProblems(settings)) tell(warning, "warning");
  tell(configFilePath(), "dim");
  if (settings.apiConfigs.size === 0) tell(strings.noConfigs);
  printTable([...settings.apiConfigs.values()].map((entry) => rowOf(entry, settings.selectedConfig)));
  return EXIT.done;
};

function rowOf(entry: Entry, selected: string | undefined): string[] {
  const config = configIfReadable(entry);
  return [
    isSameName(entry.name, selected) ? "*" : " ",
    entry.name,
    (config && configuredModel(config)) ?? "",
    config ? new URL(config.baseUrl).host : "",
    entry.source.label === configFilePath() ? "" : entry.source.label,
  ];
}
