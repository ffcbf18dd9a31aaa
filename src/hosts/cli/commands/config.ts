import type { Host } from "../../../app/host.ts";
import { configFilePath } from "../../../app/settings/files.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import * as setup from "../../../app/settings/setup.ts";
import { type Command, EXIT, oneOf, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { printTable, tell } from "../output.ts";
import { strings } from "../strings.ts";

type Flow = (host: Host) => Promise<string | undefined>;

const FLOWS: Readonly<Record<string, Flow>> = {
  add: setup.addConfig,
  edit: setup.editConfig,
  remove: setup.removeConfig,
  select: setup.selectConfig,
  model: setup.chooseModel,
  exclude: setup.excludeModels,
  thinking: setup.chooseThinkingDepth,
  "secure-keys": setup.moveKeysToSecrets,
  workspace: setup.reviewWorkspaceSettings,
};

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, ROOT_FLAG);
  const host = terminalHost(values.root);
  const flow = FLOWS[oneOf("config", positionals[0], Object.keys(FLOWS)) ?? ""];
  if (flow) return runFlow(host, flow);
  const { apiConfigs, selectedConfig } = peekSettings(host);
  tell(configFilePath(), "dim");
  printTable(
    [...apiConfigs.values()].map(({ name, source }) => [
      name === selectedConfig ? "*" : " ",
      name,
      source.label,
    ]),
  );
  return EXIT.done;
};

export async function runFlow(host: Host, flow: Flow): Promise<number> {
  if (!host.person) throw usageError(strings.needsTerminal(configFilePath()));
  return reportFlow(await flow(host));
}

export function reportFlow(message: string | undefined): number {
  if (message === undefined) return EXIT.cancelled;
  tell(message);
  return EXIT.done;
}
