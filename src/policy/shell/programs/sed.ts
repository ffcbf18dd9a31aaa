import { type Behaviour, NORMAL, type PathUse, pathUses, READ_ONLY, UNRESOLVED } from "./behaviour.ts";
import { readArguments } from "./options.ts";

const ADDRESS = String.raw`(?:[~+]?\d+(?:~\d+)?|\$|/(?:\\.|[^\\/\n])*/[IM]*)`;
const FIELD = String.raw`(?:\\.|(?!\k<mark>)[^\\\n])*`;
const STATEMENT = new RegExp(
  String.raw`[\s;]*(?<address>${ADDRESS}(?: *, *${ADDRESS})?)?[ !]*(?:` +
    String.raw`[sy](?<mark>[^\\\n[\]])(?<search>${FIELD})\k<mark>${FIELD}\k<mark>(?<flags>[gpiImMe\d]*)` +
    String.raw`|(?<access>[rRwW]) *(?<file>[^\n]+)` +
    "|(?<runs>e)" +
    String.raw`|[{}]|(?:[pPdDnNgGhHxlz=]|[qQ]\d*|[:btT] *\w*)(?= *(?:[;\n}]|$))|$)`,
  "y",
);
/** An escape or a whole bracket expression. A `[` that is left over may hide a delimiter. */
const CLOSED = /\\.|\[\^?(?:\]|(?![\]^]))(?:\[:\w+:\]|[^\][])*\]/g;
/** Longer scripts are not read, so that the time for one stays small. */
const LONGEST_SCRIPT = 2000;

export function sed(args: readonly string[]): Behaviour {
  // BSD sed takes the backup suffix, mostly an empty one, as an argument of its own.
  const words = args.filter((arg, index) => arg !== "" || args[index - 1] !== "-i");
  const { operands, ambiguous, has, valuesOf } = readArguments(words, "-e --expression -f --file");
  const given = has("-e --expression -f --file");
  const script = readScript((given ? valuesOf("-e --expression") : operands.slice(0, 1)).join("\n"));
  const inPlace = has("-i -I --in-place");
  const doubtful = ambiguous || has("-f --file -l --line-length");
  return {
    class: script.class === "read-only" && (inPlace || doubtful) ? "normal" : script.class,
    paths: [
      ...(script.paths ?? []),
      ...pathUses(valuesOf("-f --file"), "read"),
      ...pathUses(given ? operands : operands.slice(1), inPlace ? "write" : "read"),
    ],
  };
}

/** A script is read-only when every statement in it is understood and none writes or runs anything. */
function readScript(script: string): Behaviour {
  if (script.length > LONGEST_SCRIPT) return NORMAL;
  const paths: PathUse[] = [];
  STATEMENT.lastIndex = 0;
  while (STATEMENT.lastIndex < script.length) {
    const groups = STATEMENT.exec(script)?.groups;
    if (!groups) return { ...NORMAL, paths };
    const { address = "", search = "", flags = "", access = "", file, runs } = groups;
    if (runs || flags.includes("e")) return UNRESOLVED;
    if ([...address.split(/(?<!\\)\//), search].some(hasOpenBracket)) return { ...NORMAL, paths };
    if (file) paths.push({ word: file, access: /w/i.test(access) ? "write" : "read" });
  }
  return { ...(paths.length > 0 ? NORMAL : READ_ONLY), paths };
}

function hasOpenBracket(pattern: string): boolean {
  return pattern.replace(CLOSED, "").includes("[");
}
