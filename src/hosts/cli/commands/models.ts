import { failureMessage } from "../../../app/settings/failure-message.ts";
import { loadSettings } from "../../../app/settings/load.ts";
import { modelList } from "../../../app/settings/profile.ts";
import type { ModelInfo } from "../../../providers/model-info.ts";
import { type Command, EXIT, JSON_FLAG, ROOT_FLAG, readArguments } from "../command.ts";
import { terminalHost } from "../host.ts";
import { printJson, printTable, tell } from "../output.ts";
import { strings } from "../strings.ts";

export const command: Command = async (args) => {
  const flags = {
    ...JSON_FLAG,
    ...ROOT_FLAG,
    profile: { type: "string" },
    cached: { type: "boolean" },
  } as const;
  const { values, positionals } = readArguments(args, flags);
  const host = terminalHost(values.root);
  const settings = await loadSettings(host);
  const list = (refresh: boolean): Promise<ModelInfo[]> =>
    modelList(host, settings, positionals[0] ?? values.profile, {
      refresh,
      notify: refresh ? tell : undefined,
    });
  let code: number = EXIT.done;
  const models = await list(!values.cached).catch(async (error) => {
    // An endpoint that cannot be reached still has the models that were last known.
    const known = await list(false);
    if (known.length === 0) throw error;
    tell(failureMessage(error), "warning");
    code = EXIT.failed;
    return known;
  });
  if (values.json) printJson({ models });
  else printTable([strings.modelColumns.split("|"), ...models.map(rowOf)]);
  return code;
};

function rowOf({ id, displayName = "", contextWindow, prices, thinking }: ModelInfo): string[] {
  const dollars = (price: number): string => `$${Number(price.toPrecision(4))}`;
  return [
    id,
    displayName,
    `${contextWindow ?? ""}`,
    prices ? `${dollars(prices.input)} / ${dollars(prices.output)}` : "",
    thinking.kind === "levels" ? thinking.levels.join(",") : strings[thinking.kind],
  ];
}
