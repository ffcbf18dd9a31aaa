import { isOption, isSpellingOf } from "../../command-pattern.ts";
import { splitNames } from "./behaviour.ts";

export interface Option {
  readonly name: string;
  readonly value?: string;
}

export interface Arguments {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** The program may read them otherwise: an option is shortened, or one stands where a value or operand does. */
  readonly ambiguous: boolean;
  /** Each takes a list of names, such as `-o --output`. */
  has(names: string | undefined): boolean;
  valuesOf(names: string | undefined): string[];
}

/** Reads arguments as getopt does. `valued` options take a value. With `ordered`, the first operand ends them. */
export function readArguments(args: readonly string[], valued = "", ordered = false): Arguments {
  const takesValue = splitNames(valued);
  const options: Option[] = [];
  const operands: string[] = [];
  let tookOptionAsValue = false;
  let index = 0;
  for (; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--" || (ordered && !isOption(arg))) break;
    if (!isOption(arg)) operands.push(arg);
    else {
      for (const option of optionsIn(arg, takesValue)) {
        const takesNext = option.value === undefined && takesValue.includes(option.name);
        tookOptionAsValue ||= takesNext && isOption(args[index + 1] ?? "");
        options.push(takesNext ? { name: option.name, value: args[++index] } : option);
      }
    }
  }
  const isSame = ({ name }: Option, full: string): boolean =>
    takesValue.includes(name) ? name === full : isSpellingOf(name, full);
  const named = (names: string | undefined): Option[] => {
    const wanted = splitNames(names);
    return options.filter((option) => wanted.some((name) => isSame(option, name)));
  };
  const all = operands.concat(args.slice(args[index] === "--" ? index + 1 : index));
  const shortened = named(valued).some(({ name }) => !takesValue.includes(name));
  return {
    options,
    operands: all,
    ambiguous: shortened || all.some(isOption) || tookOptionAsValue,
    has: (names) => named(names).length > 0,
    valuesOf: (names) => named(names).flatMap(({ value }) => value ?? []),
  };
}

function optionsIn(arg: string, takesValue: readonly string[]): Option[] {
  if (arg.startsWith("--")) {
    const equals = arg.indexOf("=");
    return [equals < 0 ? { name: arg } : { name: arg.slice(0, equals), value: arg.slice(equals + 1) }];
  }
  const names = [...arg.slice(1)].map((letter) => `-${letter}`);
  const last = names.findIndex((name) => takesValue.includes(name));
  return (last < 0 ? names : names.slice(0, last + 1)).map((name, index) => {
    return { name, value: (index === last && arg.slice(index + 2)) || undefined };
  });
}
