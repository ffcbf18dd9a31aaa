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
  const options = { refresh: !values.cached, notify: tell };
  const models = await modelList(host, await loadSettings(host), positionals[0] ?? values.profile, options);
  if (values.json) printJson({ models });
  else printTable([strings.modelColumns.split("|"), ...models.map(rowOf)]);
  return EXIT.done;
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
