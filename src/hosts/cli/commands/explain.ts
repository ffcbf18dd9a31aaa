import { policyFor } from "../../../app/permissions.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { explainCommand } from "../../../policy/explain.ts";
import { type Command, EXIT, readArguments, type Usage, WrongUsage } from "../command.ts";
import { PRESET_FLAG, printsJson, ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { printJson, printTable, tell } from "../terminal/output.ts";

const OWN_FLAG = /^--(?:json|preset|root)(?:=|$)/;

export const usage = {
  operands: "COMMAND",
  summary: [
    "Tell whether a shell command would run, and why; it runs nothing",
    "说明一条命令是否会被执行及其原因；不会执行它",
  ],
  options: {
    ...PRESET_FLAG,
    ...ROOT_FLAG,
    json: printsJson('{"class","verdict","rule"}'),
  },
  examples: ["chatmd explain 'git status && git push'"],
} as const satisfies Usage;

export const command: Command = async (args) => {
  // The command may be given unquoted, and then its own flags are not ours.
  const stray = args.findIndex((argument) => argument.startsWith("-") && !OWN_FLAG.test(argument));
  const separated = stray <= 0 || args[stray] === "--" ? args : args.toSpliced(stray, 0, "--");
  const { values, positionals } = readArguments(separated, usage);
  const line = positionals.join(" ");
  if (line.trim() === "") throw new WrongUsage(strings.needsCommand);
  const host = terminalHost(values.root);
  const settings = peekSettings(host);
  for (const warning of settings.warnings) tell(warning, "warning");
  const policy = policyFor(host, settings, values.preset);
  const explanation = await explainCommand(line, host.roots()[0] ?? process.cwd(), policy);
  if (values.json) printJson(explanation);
  else printTable(Object.entries(explanation));
  return EXIT.done;
};
