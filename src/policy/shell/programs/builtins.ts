import { isKnown, plain, UNKNOWN } from "../marks.ts";
import { type Behaviour, guesses, NORMAL, type Program, READ_ONLY, UNRESOLVED, uses } from "./behaviour.ts";
import { readArguments } from "./options.ts";
import { shellReading } from "./wrappers.ts";

/** The shell's own commands, which may change its state. */
export const BUILTINS: Readonly<Record<string, Program>> = {
  "cd pushd": (args) => {
    const { options, operands } = readArguments(args);
    const [target = "~"] = operands;
    if (target === "-") return { ...NORMAL, folder: UNKNOWN, sameShell: true };
    const simple = options.length === 0 && operands.length === 1 && !target.startsWith("+");
    return { ...(simple ? READ_ONLY : NORMAL), folder: target, sameShell: true };
  },
  popd: () => ({ ...NORMAL, folder: UNKNOWN, sameShell: true }),
  "export declare typeset local readonly": (args) => {
    const assignments = args.filter((arg) => arg.includes("="));
    return { ...(assignments.length === args.length ? READ_ONLY : NORMAL), assignments, sameShell: true };
  },
  "read mapfile readarray getopts unset": (args) => ({
    ...NORMAL,
    assignments: args.filter((arg) => /^[a-z_]\w*$/i.test(arg)).map((name) => `${name}=${UNKNOWN}`),
    sameShell: true,
  }),
  set: (args) =>
    args.every((arg) => /^([-+][euxo]+|pipefail|errexit|nounset)$/.test(arg)) ? READ_ONLY : NORMAL,
  // `-v` and `%n` set a variable.
  printf: ([format = ""]) => ({
    ...(/^-|%[^a-z%]*[hjlLtz]*n/.test(format) || plain(format) !== format ? NORMAL : READ_ONLY),
    inert: true,
  }),
  "test [": test,
  eval: (args) => ({ ...READ_ONLY, scripts: [args.join(" ")], sameShell: true }),
  trap: (args) => ({ ...NORMAL, scripts: readArguments(args).operands.slice(0, 1) }),
  "source .": ([file = "", ...args], surroundings) =>
    file.startsWith("/dev/")
      ? shellReading(file, surroundings)
      : { ...NORMAL, paths: [...uses([file], "read"), ...guesses(args)] },
  // These make a name run something else, or take a command where the parser sees only text.
  "alias enable hash bind complete compgen fc": (args) =>
    args.every((arg) => /^[\w.]+$|^-r$/.test(arg)) ? NORMAL : UNRESOLVED,
  "builtin command": (args) => {
    const { has, operands } = readArguments(args, "", true);
    return has("-v -V")
      ? { ...READ_ONLY, inert: true }
      : { ...READ_ONLY, commands: [operands], sameShell: true };
  },
};

function test(args: readonly string[]): Behaviour {
  const files = args.filter((_, index) => /^-[defhLrswx]$/.test(args[index - 1] ?? ""));
  // `-v` evaluates a subscript, and so any command inside it.
  const harmless = args.every((arg) => isKnown(arg) && arg !== "-v" && arg !== "-R");
  return { ...(harmless ? READ_ONLY : NORMAL), paths: uses(files, "list") };
}
