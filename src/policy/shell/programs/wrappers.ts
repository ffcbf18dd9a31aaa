import { isOption } from "../../command-pattern.ts";
import { windowsAsPosix } from "../windows.ts";
import { isKnown, UNKNOWN } from "../word.ts";
import {
  type Behaviour,
  type CodeSources,
  dangerous,
  guessedPaths,
  NORMAL,
  type Program,
  pathUses,
  READ_ONLY,
  UNRESOLVED,
} from "./behaviour.ts";
import { readArguments } from "./options.ts";

/** Programs that run another command. */
export const WRAPPERS: Readonly<Record<string, Program>> = {
  nice: wrapper(READ_ONLY, "-n --adjustment"),
  timeout: wrapper(READ_ONLY, "-s --signal -k --kill-after", 1),
  stdbuf: wrapper(READ_ONLY, "-i -o -e"),
  "time exec": (args) =>
    wrapper(isOption(args[0] ?? "") ? NORMAL : READ_ONLY, "-a -f --format -o --output")(args),
  "nohup setsid caffeinate unbuffer busybox xvfb-run corepack": wrapper(NORMAL, ""),
  "ionice strace ltrace": wrapper(NORMAL, "-c -n -e -o -p"),
  "flock taskset chrt": wrapper(NORMAL, "-w", 1),
  "sudo doas pkexec run0": wrapper(NORMAL, "-u --user -g --group -p -C -D"),
  su: (args) => ({ ...NORMAL, scripts: readArguments(args, "-c --command").valuesOf("-c --command") }),
  "env cross-env": env,
  xargs,
  watch: (args) => ({ ...NORMAL, scripts: [readArguments(args, "-n --interval", true).operands.join(" ")] }),
  parallel: () => UNRESOLVED,
  "npx bunx pnpx uvx": packageRunner,
  "npm pnpm yarn bun": subcommandRunner(/^(exec|dlx|x)$/),
  "uv poetry pipenv pdm hatch pipx conda bundle": subcommandRunner(/^(run|exec)$/),
  bash: shell,
  // They read plain commands as bash does, but not the rest: in dash, `ls &>/dev/null x` runs x.
  "sh dash zsh ksh fish": (args, sources) => {
    const behaviour = shell(args, sources);
    const differs = args.some((arg) => /[$`\\([{=]|&>/.test(arg));
    return behaviour.class === "read-only" && differs ? { ...behaviour, ...NORMAL } : behaviour;
  },
  "powershell pwsh cmd": windowsShell,
  "python node ruby perl php": interpreter,
};

/** A shell that takes its script from a pipe, a here-document or a process substitution. */
export function shellWithUnnamedScript(file: string, { input, downloaded }: CodeSources): Behaviour {
  if (file === "/dev/stdin" && input !== undefined && input !== UNKNOWN)
    return { ...NORMAL, scripts: [input] };
  return downloaded ? dangerous("downloadRun") : UNRESOLVED;
}

/** Its own `valued` options and `skipped` operands come first, then the command. */
function wrapper(own: Behaviour, valued: string, skipped = 0): (args: readonly string[]) => Behaviour {
  return (args) => {
    const { options, operands } = readArguments(args, valued, true);
    const command = operands.slice(skipped);
    const settings = [...options.flatMap(({ value }) => value ?? []), ...operands.slice(0, skipped)];
    if (command[0] === "-c") return { ...NORMAL, scripts: command.slice(1, 2) };
    return { ...own, ...splitAssignments(command), paths: guessedPaths(settings) };
  };
}

function splitAssignments(words: readonly string[]): Pick<Behaviour, "assignments" | "commands"> {
  const found = words.findIndex((word) => !word.includes("="));
  const start = found < 0 ? words.length : found;
  return { assignments: words.slice(0, start), commands: [words.slice(start)] };
}

function env(args: readonly string[]): Behaviour {
  const { options, operands, valuesOf } = readArguments(
    args,
    "-u --unset -C --chdir -S --split-string -P",
    true,
  );
  const [line] = valuesOf("-S --split-string");
  const [folder] = valuesOf("-C --chdir");
  const runs = line === undefined ? splitAssignments(operands) : { scripts: [[line, ...operands].join(" ")] };
  return { ...(options.length > 0 ? NORMAL : READ_ONLY), ...runs, folder };
}

function xargs(args: readonly string[]): Behaviour {
  const valued = "-I -J -n -P -L -s -d -E -a --arg-file --max-args --max-procs --delimiter";
  const { operands, has, valuesOf } = readArguments(args, valued, true);
  const slot = valuesOf("-I -J --replace")[0] ?? (has("-i --replace") ? "{}" : undefined);
  const words = operands.length > 0 ? operands : ["echo"];
  return {
    ...NORMAL,
    commands: [slot ? words.map((word) => word.replaceAll(slot, UNKNOWN)) : [...words, UNKNOWN]],
    paths: pathUses(valuesOf("-a --arg-file"), "read"),
  };
}

function packageRunner(args: readonly string[]): Behaviour {
  const valued = "-p --package --python --from --with --extra --group -n -w --workspace --env-file -c --call";
  const { operands, valuesOf } = readArguments(args, valued, true);
  const [name, ...rest] = operands;
  return {
    ...NORMAL,
    commands: name === undefined ? [] : [[name.replace(/(?<=.)@.*/s, ""), ...rest]],
    scripts: valuesOf("-c --call"),
    paths: guessedPaths(valuesOf("--env-file"), "read"),
  };
}

function subcommandRunner(runs: RegExp): Program {
  return (args) => {
    const { operands, valuesOf } = readArguments(args, "--filter -F -C --dir --cwd --prefix", true);
    const [subcommand = "", ...rest] = operands;
    if (!runs.test(subcommand)) return { ...NORMAL, paths: guessedPaths(args) };
    const runner = packageRunner(rest);
    return {
      ...runner,
      paths: [...(runner.paths ?? []), ...guessedPaths(valuesOf("-C --dir --cwd --prefix"))],
    };
  };
}

function shell(args: readonly string[], sources: CodeSources): Behaviour {
  const { options, operands, has } = readArguments(args, "-o -O --rcfile --init-file", true);
  const [first = "-", ...rest] = operands;
  if (has("-c")) {
    if (!isKnown(first.slice(0, 1)) && sources.downloaded) return dangerous("downloadRun");
    const bare = rest.length === 0 && options.every(({ name }) => /^-[ceux]$/.test(name));
    return { ...(bare ? READ_ONLY : NORMAL), scripts: [first], paths: guessedPaths(rest) };
  }
  if (has("-s") || first === "-") return shellWithUnnamedScript("/dev/stdin", sources);
  if (first.startsWith("/dev/")) return shellWithUnnamedScript(first, sources);
  return { ...NORMAL, paths: [...pathUses([first], "read"), ...guessedPaths(rest)] };
}

/** Before `-Command`, an option may bring code of its own, and an operand is code. */
function windowsShell(args: readonly string[], sources: CodeSources): Behaviour {
  const start = args.findIndex(
    (arg) => !/^(-(noprofile|nologo|noninteractive|executionpolicy)|bypass|\/\/?[dqs])$/i.test(arg),
  );
  const found = args.findIndex((arg) => /^(-c|-command|\/\/?c)$/i.test(arg));
  const scripts = found < 0 ? [] : [windowsAsPosix(args.slice(found + 1).join(" "))];
  const isPlain = found >= 0 && found === start;
  return {
    ...(isPlain ? NORMAL : shellWithUnnamedScript("/dev/stdin", { ...sources, input: UNKNOWN })),
    scripts,
  };
}

/** Code in another language is as much a normal command as a script file is: the sandbox is what holds it. */
function interpreter(args: readonly string[], { input, downloaded }: CodeSources): Behaviour {
  if (args[0] === "-m") return { ...NORMAL, commands: [args.slice(1)] };
  const code = "-c -e -E -r --eval --print";
  const { options, operands, has, valuesOf } = readArguments(args, code, true);
  const [script = "-", ...rest] = operands;
  const inline = new Set(valuesOf(code));
  const settings = guessedPaths(
    options.flatMap(({ value }) => (value && !inline.has(value) ? value : [])),
    "read",
  );
  if (has(code)) return { ...NORMAL, paths: [...settings, ...guessedPaths(operands)] };
  if (script === "-" && input === UNKNOWN && downloaded) return dangerous("downloadRun");
  return { ...NORMAL, paths: [...settings, ...guessedPaths([script], "read"), ...guessedPaths(rest)] };
}
