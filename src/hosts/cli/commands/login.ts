import { login } from "../../../app/settings/setup.ts";
import { type Command, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { readStandardInput } from "../keyboard.ts";
import { strings } from "../strings.ts";
import { reportFlow } from "./config.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { profile: { type: "string" } });
  // The extra word is not repeated, since it is most likely the key.
  if (positionals.length > 1) throw usageError(strings.keyOnCommandLine);
  const host = terminalHost();
  const key = host.person ? undefined : await readStandardInput();
  return reportFlow(await login(host, { config: positionals[0] ?? values.profile, key }));
};
