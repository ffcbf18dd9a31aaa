import { isKnown, plainText, UNKNOWN } from "../word.ts";
import {
  type Behaviour,
  guessedPaths,
  NORMAL,
  type Program,
  pathUses,
  READ_ONLY,
  UNRESOLVED,
} from "./behaviour.ts";
import { readArguments } from "./options.ts";
import { shellWithUnnamedScript } from "./wrappers.ts";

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
    ...(/^-|%[^a-z%]*([hjltz][hjlLtz]*)?n/.test(format) || plainText(format) !== format ? NORMAL : READ_ONLY),
    safeWithAnyArgs: true,
  }),
  "test [": test,
  eval: (args) => ({ ...READ_ONLY, scripts: [args.join(" ")], sameShell: true }),
  trap: (args) => ({ ...NORMAL, scripts: readArguments(args).operands.slice(0, 1) }),
  "source .": ([file = "", ...args], sources) =>
    file.startsWith("/dev/")
      ? shellWithUnnamedScript(file, sources)
      : { ...NORMAL, paths: [...pathUses([file], "read"), ...guessedPaths(args)] },
  // These make a name run something else, or take a command where the parser sees only text.
  "alias enable hash bind complete compgen fc": (args) =>
    args.every((arg) => /^[\w.]+$|^-r$/.test(arg)) ? NORMAL : UNRESOLVED,
  "builtin command": (args) => {
    const { has, operands } = readArguments(args, "", true);
    return has("-v -V")
      ? { ...READ_ONLY, safeWithAnyArgs: true }
      : { ...READ_ONLY, commands: [operands], sameShell: true };
  },
};

function test(args: readonly string[]): Behaviour {
  const files = args.filter((_, index) => /^-[defhLrswx]$/.test(args[index - 1] ?? ""));
  // `-v` evaluates a subscript, and so any command inside it.
  const harmless = args.every((arg) => isKnown(arg) && arg !== "-v" && arg !== "-R");
  return { ...(harmless ? READ_ONLY : NORMAL), paths: pathUses(files, "list") };
}

/** Any other name, such as `PATH` or `LD_PRELOAD`, may change what a later command runs. */
const HARMLESS_VARIABLE =
  /^(CI|DEBUG|NODE_ENV|LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED)$/;
const HOLDS_COMMAND =
  /^((GIT_)?(PAGER|EDITOR)|VISUAL|GIT_(SSH_COMMAND|EXTERNAL_DIFF|SEQUENCE_EDITOR)|PROMPT_COMMAND)$/;

export function variableBehaviour(name: string, value: string): Behaviour {
  if (HARMLESS_VARIABLE.test(name) || (/^(GIT_)?PAGER$/.test(name) && (value === "cat" || value === "")))
    return READ_ONLY;
  return HOLDS_COMMAND.test(name) ? { ...NORMAL, scripts: [value] } : NORMAL;
}
