import { programName } from "../../command-pattern.ts";
import { isGlob, isKnown } from "../marks.ts";
import {
  type Behaviour,
  byName,
  dangerous,
  guesses,
  list,
  NORMAL,
  type Program,
  READ_ONLY,
  type Surroundings,
} from "./behaviour.ts";
import { BUILTINS } from "./builtins.ts";
import { dangerOf } from "./dangers.ts";
import { DOWNLOADERS } from "./downloads.ts";
import { FILTERS } from "./filters.ts";
import { git } from "./git.ts";
import { behaviourBySpec } from "./spec.ts";
import { UTILITIES } from "./utilities.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS = byName<Program>({ ...BUILTINS, ...WRAPPERS, ...FILTERS, ...DOWNLOADERS, git });
const SYSTEM_FOLDER = /^\/(usr\/(local\/)?|opt\/homebrew\/)?bin\/(?=[^/]+$)/;
/** Not yarn, cargo or mvn, which run what the project's own settings name even for this. */
const SHOWS_VERSION = [
  ...list("node npm python ruby perl php java gcc g++ clang make cmake bash docker curl").map(
    (name) => `${name} --version`,
  ),
  ...["node -v", "npm -v", "python -V", "java -version"],
];

export function behaviourOf(written: readonly string[], surroundings: Surroundings): Behaviour {
  const [path = "", ...args] = written;
  const program = path.replace(SYSTEM_FOLDER, "");
  const name = programName(program).replace(/^(python)[\d.]+$/, "$1");
  const own = ownBehaviour(name, args, surroundings);
  // `./ls` is whatever the workspace holds under that name, and `CD` is no builtin.
  const trusted = program === programName(program);
  const words = trusted ? (own.words ?? [program, ...args]) : written;
  const behaviour = { ...own, words, sameShell: own.sameShell && path === name };
  const danger =
    dangerOf(own.words ?? written) ?? (name === "rm" && !args.every(namesFile) ? "deletion" : undefined);
  if (danger && own.class !== "unresolved") return { ...behaviour, ...dangerous(danger) };
  if (own.class !== "read-only") return behaviour;
  if (!trusted) return { ...behaviour, ...NORMAL };
  if (own.inert) return behaviour;
  // What is unknown, or a file's name that a glob brings, may be any option.
  if (!args.every(isKnown)) return { ...behaviour, ...NORMAL };
  return args.some(isGlob) ? { ...behaviour, scans: "always" } : behaviour;
}

function ownBehaviour(name: string, args: readonly string[], surroundings: Surroundings): Behaviour {
  if (SHOWS_VERSION.includes([name, ...args].join(" "))) return READ_ONLY;
  const spec = UTILITIES.get(name);
  if (spec) return behaviourBySpec(spec, args);
  return PROGRAMS.get(name)?.(args, surroundings) ?? { ...NORMAL, paths: guesses(args) };
}

/** `rm "$f.bak"` is narrow, but `xargs rm` and `rm $(…)` delete whatever they are handed. */
function namesFile(arg: string): boolean {
  return [...arg].some(isKnown) || arg === "";
}
