import { sep } from "node:path";
import picomatch from "picomatch";
import { Failure } from "../../common/failure.ts";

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
export function parseGlob(glob = ""): Glob {
  if (
    glob.length > LONGEST ||
    glob.split(/[/,]/).some((name) => name.split(/\*+/).length - 1 > MOST_STARS_IN_A_NAME)
  )
    throw new Failure(
      `A glob may have ${LONGEST} characters, and ${MOST_STARS_IN_A_NAME} stars in one name.`,
    );
  const patterns = glob.split(/\s*,\s*(?![^{]*\})/).filter(Boolean);
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const included = wanted.map(matcherOf);
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map(matcherOf);
  return {
    matches: (route, shown) =>
      (included.length === 0 || included.some((matches) => matches(route, shown))) &&
      !excluded.some((matches) => matches(route, shown)),
    ending: wanted.length === 1 ? /\.(?:\w+|\{\w+(?:,\w+)+\})$/.exec(wanted[0] ?? "")?.[0] : undefined,
  };
}

function matcherOf(glob: string): Glob["matches"] {
  const pattern =
    glob
      .replaceAll(sep, "/")
      .replace(/^!?(\.?\/)?/, "")
      .replace(/\/$/, "/**")
      // They are part of names, as in `app/(shop)/page.tsx`, unless they hold alternatives.
      .replace(/(?<![\\@!+*?])\(([^|()]*)\)/g, "\\($1\\)") || "**";
  const isName = !pattern.includes("/");
  const matches = picomatch(isName ? `**/${pattern}` : pattern, { dot: true });
  return (route, shown) => matches(route) || (!isName && matches(shown()));
}
