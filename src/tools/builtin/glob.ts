import { isAbsolute, sep } from "node:path";
import picomatch from "picomatch";
import { Failure } from "../../common/failure.ts";
import { displayPath, rootOf } from "./paths.ts";

const LONGEST = 1000;
/** Each further one multiplies the time that a near miss takes. */
const MOST_STARS_IN_A_NAME = 4;

export interface Glob {
  /** A glob may start at the searched folder, as `route` does, or be spelt as results are. */
  matches(route: string, shown: () => string): boolean;
  /** How every match ends, where that is known: `.ts` or `.{ts,js}`. */
  readonly ending: string | undefined;
}

/** Takes a list too, such as `*.ts, *.js, !*.d.ts`. */
export function parseGlob(roots: readonly string[], glob = ""): Glob {
  const patterns = patternsIn(glob.slice(0, LONGEST).replaceAll(sep, "/"));
  const names = patterns.flatMap((pattern) => pattern.split(/[/,]/));
  if (glob.length > LONGEST || names.some((name) => name.split(/\*+/).length - 1 > MOST_STARS_IN_A_NAME))
    throw new Failure(
      `A glob may have ${LONGEST} characters, and ${MOST_STARS_IN_A_NAME} stars in one name.`,
    );
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const matchers = (text: string): Glob["matches"][] => readingsOf(text).map((it) => matcherOf(roots, it));
  const included = wanted.flatMap(matchers);
  const excluded = patterns.flatMap((pattern) => (pattern.startsWith("!") ? matchers(pattern.slice(1)) : []));
  return {
    matches: (route, shown) =>
      (included.length === 0 || included.some((matches) => matches(route, shown))) &&
      !excluded.some((matches) => matches(route, shown)),
    ending: included.length === 1 ? /\.(?:\w+|\{\w+(?:,\w+)+\})$/.exec(wanted[0] ?? "")?.[0] : undefined,
  };
}

export function noFileMatches(glob: string): string {
  return `The glob ${JSON.stringify(glob)} matched no file.`;
}

/** A space separates only before a `!`, or where each side is plainly a glob, since names hold spaces too. */
function patternsIn(list: string): string[] {
  return list
    .replace(/,\s+(?=[^{]*\})/g, ",")
    .split(/\s*(?:,(?![^{]*\})|\|(?![^(]*\))|\s(?=![^(]))\s*/)
    .flatMap((pattern) => {
      const words = pattern.trim().split(/\s+/);
      return words.every((word) => /\*\.[\w{]|\*\*$|^!.*\.\w+$/.test(word)) ? words : pattern;
    })
    .filter(Boolean);
}

/** A bare word, such as `src`, `txt` or `.txt`, may be a file's name, a folder or an extension. */
function readingsOf(pattern: string): string[] {
  if (/^\.?[\w-]+$/.test(pattern)) return [pattern, `**/${pattern}/**`, `*.${pattern.replace(".", "")}`];
  return /\/[^/*]+$/.test(pattern) ? [pattern, `${pattern}/**`] : [pattern];
}

function matcherOf(roots: readonly string[], given: string): Glob["matches"] {
  const glob = given.replace(/\/$/, "/**").replace("/**.", "/**/*.");
  const isFromRoot = isAbsolute(glob) && rootOf(roots, glob) !== undefined;
  const pattern = (isFromRoot ? displayPath(roots, glob) : glob.replace(/^\.?\//, ""))
    // They are part of names, as in `app/(shop)/page.tsx`, unless they hold alternatives.
    .replace(/(?<![\\@!+*?])\(([^|()]*)\)/g, "\\($1\\)");
  const isName = !glob.includes("/");
  const matches = picomatch(isName ? `**/${pattern || "*"}` : pattern, { dot: true });
  return (route, shown) => (!isFromRoot && matches(route)) || (!isName && matches(shown()));
}
