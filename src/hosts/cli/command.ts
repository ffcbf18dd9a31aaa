import { resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { SettingsFailure } from "../../common/failure.ts";
import { strings } from "./strings.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, cancelled: 130 } as const;

/** Resolves to the exit code. */
export type TypedIn = "shell" | "conversation";

export type Command = (args: string[], typedIn?: TypedIn) => Promise<number>;

/** Help is written in place, so that no option can lack it in either language. */
export type Translation = readonly [en: string, zhCN: string];

/** One with neither `value` nor `choices` is a switch. */
export interface Option {
  readonly help: Translation;
  readonly short?: string;
  /** What help calls its value. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly multiple?: true;
}

/** What a command takes. Its parser, its `--help` and its part of the manual all come from this. */
export interface Usage {
  /** Absent when it takes none. */
  readonly operands?: string;
  readonly summary: Translation;
  readonly details?: Translation;
  readonly actions?: Readonly<Record<string, Translation>>;
  readonly options: Readonly<Record<string, Option>>;
  readonly examples?: readonly string[];
}

export type Values<Options> = {
  readonly [Name in keyof Options]?: Options[Name] extends { choices: readonly (infer Choice)[] }
    ? Choice
    : Options[Name] extends { multiple: true }
      ? string[]
      : Options[Name] extends { value: string }
        ? string
        : boolean;
};

/** It is worded later, in the language that the settings choose. `--help` comes as an unknown option. */
export class BadArgument extends Error {
  constructor(
    readonly fault: "unknownOption" | "needsValue" | "takesNoValue" | "notAChoice" | "stray",
    readonly argument: string,
    readonly value = "",
    readonly option?: Option,
  ) {
    super(argument);
  }
}

/** A value may begin with a dash, as a message that is a list does, unless it has this shape. */
const LIKE_OPTION = /^--?[a-z][a-z-]*(?:=\S*)?$/;

export function readArguments<const T extends Usage>(
  args: string[],
  { operands, options: declared }: T,
): { values: Values<T["options"]>; positionals: string[] } {
  const options: NonNullable<ParseArgsConfig["options"]> = {};
  for (const [name, option] of Object.entries(declared))
    options[name] = { ...option, type: (option.value ?? option.choices) ? "string" : "boolean" };
  // Strict parsing would word its own errors, in English.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(options, name)) throw new BadArgument("unknownOption", rawName);
    const option = declared[name];
    if (options[name]?.type === "boolean") {
      if (value !== undefined) throw new BadArgument("takesNoValue", rawName);
    } else if (value === undefined || (!inlineValue && LIKE_OPTION.test(value)))
      throw new BadArgument("needsValue", rawName, value, option);
    else if (option?.choices?.includes(value) === false)
      throw new BadArgument("notAChoice", rawName, value, option);
  }
  if (!operands && positionals[0] !== undefined) throw new BadArgument("stray", positionals[0]);
  return { values: values as Values<T["options"]>, positionals };
}

/** On the command line, its message is followed by where the command's help is. */
export class WrongUsage extends SettingsFailure {}

export function onlyFile(positionals: readonly string[]): string {
  const [file, extra] = positionals;
  if (file === undefined) throw new WrongUsage(strings.needsFile);
  if (extra !== undefined) throw new BadArgument("stray", extra);
  return resolve(file);
}

export function oneOf<T extends string>(what: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((it) => it === value);
  if (!choice) throw new WrongUsage(strings.notOneOf(what, value, choices.join(", ")));
  return choice;
}
