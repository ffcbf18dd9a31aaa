import { programName } from "../../command-pattern.ts";
import { isGlob, isKnown } from "../word.ts";
import {
  type Behaviour,
  byName,
  type CodeSources,
  dangerous,
  guessedPaths,
  NORMAL,
  type Program,
  READ_ONLY,
  splitNames,
} from "./behaviour.ts";
import { BUILTINS } from "./builtins.ts";
import { dangerOf } from "./dangers.ts";
import { FILTERS } from "./filters.ts";
import { git } from "./git.ts";
import { NETWORK_CLIENTS } from "./network-clients.ts";
import { behaviourBySpec, type Spec } from "./spec.ts";
import { UTILITIES } from "./utilities.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS = byName<Program | Spec>({
  ...UTILITIES,
  ...BUILTINS,
  ...WRAPPERS,
  ...FILTERS,
  ...NETWORK_CLIENTS,
  git,
});
const SYSTEM_FOLDER = /^\/(usr\/(local\/)?|opt\/homebrew\/)?bin\/(?=[^/]+$)/;
/** Not yarn, cargo or mvn, which run what the project's own settings name even for this. */
const SHOWS_VERSION = [
  ...splitNames("node npm python ruby perl php java gcc g++ clang make cmake bash docker curl").map(
    (name) => `${name} --version`,
  ),
  ...["node -v", "npm -v", "python -V", "java -version"],
];

/** What a command does, by its program and arguments. */
export function behaviourOf(written: readonly string[], sources: CodeSources): Behaviour {
  const [path = "", ...args] = written;
  const program = path.replace(SYSTEM_FOLDER, "");
  const name = programName(program).replace(/^(python)[\d.]+$/, "$1");
  const own = ownBehaviour(name, args, sources);
  // `./ls` is whatever the workspace holds under that name, and `CD` is no builtin.
  const isSystemProgram = program === programName(program);
  const words = isSystemProgram ? (own.words ?? [program, ...args]) : written;
  const behaviour = { ...own, words, sameShell: own.sameShell && path === name };
  const danger =
    dangerOf(own.words ?? written) ?? (name === "rm" && !args.every(namesFile) ? "deletion" : undefined);
  if (danger && own.class !== "unresolved") return { ...behaviour, ...dangerous(danger) };
  if (own.class !== "read-only") return behaviour;
  if (!isSystemProgram) return { ...behaviour, ...NORMAL };
  if (own.safeWithAnyArgs) return behaviour;
  // What is unknown, or a file's name that a glob brings, may be any option.
  if (!args.every(isKnown)) return { ...behaviour, ...NORMAL };
  return args.some(isGlob) ? { ...behaviour, scans: "always" } : behaviour;
}

function ownBehaviour(name: string, args: readonly string[], sources: CodeSources): Behaviour {
  if (SHOWS_VERSION.includes([name, ...args].join(" "))) return READ_ONLY;
  const program = PROGRAMS.get(name);
  if (program === undefined) return { ...NORMAL, paths: guessedPaths(args) };
  return typeof program === "function" ? program(args, sources) : behaviourBySpec(program, args);
}

/** `rm "$f.bak"` is narrow, but `xargs rm` and `rm $(…)` delete whatever they are handed. */
function namesFile(arg: string): boolean {
  return [...arg].some(isKnown) || arg === "";
}
