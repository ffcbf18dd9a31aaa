import { ensureChat } from "../chat-path.ts";
import { type Command, onlyFile, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { readStandardInput } from "../keyboard.ts";
import { messageWith, overridesOf, RUN_FLAGS, runTurn, withEngine } from "../session.ts";
import { strings } from "../strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    ...RUN_FLAGS,
    message: { type: "string", short: "m" },
    template: { type: "string" },
    input: { type: "string", multiple: true },
    resume: { type: "boolean" },
    "take-over": { type: "boolean" },
    "run-plan": { type: "boolean" },
  });
  const path = onlyFile(positionals);
  const overrides = overridesOf(values);
  const host = terminalHost(values.root);
  const text = values.message === "-" ? await readStandardInput() : values.message;
  if (text?.trim() === "" && !values.attach) throw usageError(strings.emptyMessage);
  const message = text === undefined && !values.attach ? undefined : messageWith(text ?? "", values.attach);
  const opening =
    values.template === undefined && !values.input
      ? undefined
      : await (await import("../template.ts")).templateText(
          path,
          host.roots(),
          values.template,
          values.input,
        );
  ensureChat(path, host.roots(), opening);
  const turn = {
    ...overrides,
    message,
    json: values.json,
    resume: values.resume,
    takeOver: values["take-over"],
    executePlan: values["run-plan"],
  };
  return withEngine(host, (engine) => runTurn(engine, path, turn));
};
