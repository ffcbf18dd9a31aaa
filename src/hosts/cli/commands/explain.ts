import { policyFor } from "../../../app/permissions.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { PRESETS } from "../../../common/modes.ts";
import { explainCommand } from "../../../policy/explain.ts";
import { type Command, EXIT, JSON_FLAG, oneOf, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { printJson, printTable } from "../output.ts";
import { strings } from "../strings.ts";

const OWN_FLAG = /^--(?:json|preset|root)(?:=|$)/;

export const command: Command = async (args) => {
  // The command may be given unquoted, and then its own flags are not ours.
  const stray = args.findIndex((argument) => argument.startsWith("-") && !OWN_FLAG.test(argument));
  const separated = stray < 0 || args[stray] === "--" ? args : args.toSpliced(stray, 0, "--");
  const { values, positionals } = readArguments(separated, {
    ...JSON_FLAG,
    ...ROOT_FLAG,
    preset: { type: "string" },
  });
  const line = positionals.join(" ");
  if (line.trim() === "") throw usageError(strings.needsCommand);
  const host = terminalHost(values.root);
  const policy = policyFor(host, peekSettings(host), oneOf("--preset", values.preset, PRESETS));
  const explanation = await explainCommand(line, host.roots()[0] ?? process.cwd(), policy);
  if (values.json) printJson(explanation);
  else printTable(Object.entries(explanation));
  return EXIT.done;
};
