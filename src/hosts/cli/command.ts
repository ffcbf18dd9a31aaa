import { resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, SettingsFailure } from "../../common/failure.ts";
import { strings } from "./strings.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, cancelled: 130 } as const;

/** Resolves to the exit code. */
export type Command = (args: string[]) => Promise<number>;

type Options = NonNullable<ParseArgsConfig["options"]>;

export const JSON_FLAG = { json: { type: "boolean" } } as const;
export const ROOT_FLAG = { root: { type: "string", multiple: true } } as const;

export function readArguments<const T extends Options>(
  args: string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args: joinValues(args, options), options, allowPositionals: true });
  } catch (error) {
    throw usageError(messageOf(error).replace(/\. To specify a positional.*/s, "."));
  }
}

/** A message may begin with a dash, as a list does, which `parseArgs` takes for a missing value. */
function joinValues(args: readonly string[], options: Options): string[] {
  const at = args.findIndex((argument) => argument === "-m" || argument === "--message");
  const value = args[at + 1];
  if (!options.message || at < 0 || value === undefined || /^--?[a-z][a-z-]*$/.test(value)) return [...args];
  return args.toSpliced(at, 2, `--message=${value}`);
}

export function usageError(message: string): SettingsFailure {
  return new SettingsFailure(`${message} ${strings.seeHelp}`);
}

export function onlyFile(positionals: readonly string[]): string {
  const [file, extra] = positionals;
  if (file === undefined) throw usageError(strings.needsFile);
  if (extra !== undefined) throw usageError(strings.unexpected(extra));
  return resolve(file);
}

export function oneOf<T extends string>(what: string, value: string, choices: readonly T[]): T;
export function oneOf<T extends string>(
  what: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined;
export function oneOf<T extends string>(
  what: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  const choice = choices.find((it) => it === value);
  if (value !== undefined && !choice) throw usageError(strings.notOneOf(what, value, choices.join(", ")));
  return choice;
}
