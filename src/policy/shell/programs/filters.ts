import { UNKNOWN } from "../word.ts";
import {
  type Behaviour,
  dangerous,
  NORMAL,
  type Program,
  pathUses,
  READ_ONLY,
  UNRESOLVED,
} from "./behaviour.ts";
import { readArguments } from "./options.ts";
import { sed } from "./sed.ts";
import { behaviourBySpec, readBySpec, type Spec } from "./spec.ts";

/** Programs whose script or arguments say whether they read, write or run something. */
export const FILTERS: Readonly<Record<string, Program>> = {
  "sed gsed": sed,
  "awk gawk mawk nawk": awk,
  jq,
  find,
  tar,
  "fd fdfind": fd,
  diff: (args) => ({
    ...behaviourBySpec({ operands: "read", reads: "-X", scans: true }, args),
    scans: "folders",
  }),
  uniq: withOutput("-f -s -w"),
  xxd: withOutput("-c -g -l -s -o"),
  date: (args) => {
    const { operands, has } = readArguments(
      args.filter((arg) => !arg.startsWith("-I")),
      "-d --date -r -v",
    );
    return !has("-s --set -f --file") && operands.every((operand) => operand.startsWith("+"))
      ? READ_ONLY
      : NORMAL;
  },
  hostname: (args) => (args.every((arg) => /^-[fsiI]$/.test(arg)) ? READ_ONLY : NORMAL),
  // Other forms can show the environments of other processes, which were never scrubbed.
  ps: (args) => (/^(-?[auxwfA]+|-ef?|-p \d+)?$/.test(args.join(" ")) ? READ_ONLY : NORMAL),
};

/** A second operand is where the output goes. The `valued` options take numbers: `xxd -ps a` reads `a`. */
function withOutput(valued: string): Program {
  return (args) => {
    const { operands, valuesOf } = readArguments(args, valued, true);
    const [input = "-", ...outputs] = [
      ...valuesOf(valued).filter((value) => !/^[+-]?\d\w*$/.test(value)),
      ...operands,
    ];
    return {
      ...(outputs.length > 0 ? NORMAL : READ_ONLY),
      paths: [...pathUses([input], "read"), ...pathUses(outputs, "write")],
    };
  };
}

const AWK: Spec = {
  operands: "read",
  pattern: "-f --file",
  text: "-F -v",
  reads: "-f --file",
  ordered: true,
};

function awk(args: readonly string[]): Behaviour {
  const { options, operands } = readBySpec(AWK, args);
  const [script = ""] = operands;
  const behaviour = behaviourBySpec(AWK, args);
  if (/\bsystem\b/.test(script)) return { ...behaviour, ...UNRESOLVED };
  const printsOn = script.includes("print") ? script.slice(script.indexOf("print")) : "";
  const reachesOut = /getline|ARGV|SYMTAB|@/.test(script) || />|\|/.test(printsOn.replaceAll("||", ""));
  const bare = options.every(({ name }) => name === "-F" || name === "-v");
  return bare && !reachesOut ? behaviour : { ...behaviour, ...NORMAL };
}

function jq(args: readonly string[]): Behaviour {
  const files: string[] = [];
  const rest: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (/^--(rawfile|slurpfile|argfile)$/.test(arg)) files.push(args[index + 2] ?? "");
    if (/^--(arg|argjson|rawfile|slurpfile|argfile)$/.test(arg)) index += 2;
    else rest.push(arg);
  }
  const unless = "-f --from-file --run-tests";
  const behaviour = behaviourBySpec(
    { operands: "read", pattern: unless, text: "--indent", reads: "-L", unless },
    rest,
  );
  const reachesOut = args.some((arg) => /\b(import|include)\s*["#]|^(--|-\w*L|--library-path)$/.test(arg));
  return {
    ...behaviour,
    ...(reachesOut && NORMAL),
    paths: [...(behaviour.paths ?? []), ...pathUses(files, "read")],
  };
}

/** It writes its archive, or else the folder that it unpacks into. */
function tar(args: readonly string[]): Behaviour {
  const runs = "-I --use-compress-program --to-command";
  const { has } = readArguments(args, `-f -C -T ${runs}`);
  const packs = has("-c -r -u --create --append --update") ? "-f --file" : "";
  const unpacks = has("-x --extract --get") ? "-C --directory" : "";
  const reads = "-f --file -C --directory -T";
  return behaviourBySpec(
    { operands: "any", text: "--exclude", reads, writes: `${packs} ${unpacks}`, runs },
    args,
  );
}

function find(args: readonly string[]): Behaviour {
  const start = Math.max(
    0,
    args.findIndex((arg) => !/^(-[HLPEXdsxf]+|-O\d|--)$/.test(arg)),
  );
  const found = args.findIndex((arg, index) => index >= start && /^[-(!]/.test(arg));
  const end = found < 0 ? args.length : found;
  const commands: string[][] = [];
  let running: string[] | undefined;
  for (const [index, arg] of args.entries()) {
    if (arg === ";" || (arg === "+" && args[index - 1] === "{}")) running = undefined;
    else running?.push(arg.replaceAll("{}", UNKNOWN));
    // It may be another test's value, but missing a command is worse than seeing one too many.
    if (/^-(exec|ok)(dir)?$/.test(arg)) {
      running = [];
      commands.push(running);
    }
  }
  const written = args.filter((_, index) => /^-(fprint|fls)/.test(args[index - 1] ?? ""));
  const deletes = args.includes("-delete");
  const doesMore =
    written.length > 0 || args.some((arg) => /^-(D|files0-from|execdir|okdir|f.*\/)/.test(arg));
  return {
    ...(deletes ? dangerous("deletion") : doesMore ? NORMAL : READ_ONLY),
    commands,
    paths: [...pathUses(args.slice(start, end), deletes ? "write" : "list"), ...pathUses(written, "write")],
  };
}

function fd(args: readonly string[]): Behaviour {
  const start = args.findIndex((arg) => /^(-x|-X|--exec|--exec-batch)$/.test(arg));
  const text = "-e --extension -t --type -d --max-depth -E --exclude";
  const unless = "-x -X --exec --exec-batch --search-path --base-directory -C";
  const own = behaviourBySpec(
    { operands: "list", pattern: "", text, unless },
    start < 0 ? args : args.slice(0, start),
  );
  return start < 0 ? own : { ...own, ...NORMAL, commands: [[...args.slice(start + 1), UNKNOWN]] };
}
