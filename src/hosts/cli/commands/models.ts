import { modelList } from "../../../app/models/select-config.ts";
import { loadSettings } from "../../../app/settings/load.ts";
import { failureMessage } from "../../../common/failure.ts";
import type { ModelInfo } from "../../../providers/models/model-info.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { printsJson, ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { printJson, printTable, tell } from "../terminal/output.ts";

export const usage = {
  operands: "[NAME]",
  summary: ["List the models that a config's endpoint offers", "列出某个配置的端点提供的模型"],
  options: {
    profile: { value: "NAME", help: ["The same as NAME", "与 NAME 相同"] },
    cached: { help: ["Use the last list, and contact nobody", "使用上次的列表，不联网"] },
    ...ROOT_FLAG,
    json: printsJson('{"models":[…]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const host = terminalHost(values.root);
  const settings = await loadSettings(host);
  const list = (refresh: boolean): Promise<ModelInfo[]> =>
    modelList(host, settings, positionals[0] ?? values.profile, {
      refresh,
      offline: values.cached,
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
