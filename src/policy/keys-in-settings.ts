import { namesSecret } from "./environment.ts";

type Named = [name: string, value: string];

/** `NAME=value`, `Name: Bearer value`, `"name":"value"` and `--name value`. One may lie in another's value. */
const PAIR =
  /(?<![\w-])(-*)(\w[\w-]*)(?=(["']?\s*[:=]\s*|\s+)["']?(?:(?:Bearer|Basic|Token) )?([^\s"'&,;}]+))/gi;
const ADDRESS = /\b[a-z][a-z\d+]*:\/\/(?:([^\s/:@]*)(?::([^\s/]*))?@)?[^\s/?"']*([^\s?"']*)/gi;
/** Some services put the key in the address, under no name. A name such as `llama-3-8b-instruct` has no long run. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z\d]{12})[\w=-]{16,}$/i;

/** The keys among a server's arguments. */
export function keysInArguments(args: readonly string[]): Named[] {
  return args.flatMap((arg, index) => {
    const previous = args[index - 1] ?? "";
    if (/^(-H|--headers?)$/.test(previous)) return [pairAt(/:\s*/, arg), ...keysInText(arg)];
    const option = /^--?([\w-]+)$/.exec(previous)?.[1];
    const pairs: Named[] = [pairAt(/=/, arg.replace(/^-+/, ""))];
    if (option && !arg.startsWith("-")) pairs.push([option, arg]);
    return [...pairs.filter(([name]) => /^[\w-]+$/.test(name) && namesKey(name)), ...keysInText(arg)];
  });
}

/** The keys among a server's variables, headers or other values by name. */
export function keysInValues(values: Readonly<Record<string, string>>): Named[] {
  return Object.entries(values).flatMap(([name, value]): Named[] =>
    namesKey(name) ? [[name, value], ...keysInText(value)] : keysInText(value),
  );
}

function keysInText(text: string): Named[] {
  const pairs = [...text.matchAll(PAIR)].flatMap(([, dashes, name = "", separator, value = ""]): Named[] =>
    namesKey(name) && (dashes || separator?.trim()) ? [[name, value]] : [],
  );
  const inAddresses = [...text.matchAll(ADDRESS)].flatMap(
    ([, user = "", password = "", path = ""]): Named[] => [
      ["password", password],
      ...[user, ...path.split("/")]
        .filter((part) => LOOKS_RANDOM.test(part))
        .map((part): Named => ["key", part]),
    ],
  );
  return [...pairs, ...inAddresses];
}

function pairAt(separator: RegExp, text: string): Named {
  const found = separator.exec(text);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, ""];
}

function namesKey(name: string): boolean {
  return namesSecret(`_${name.replaceAll("-", "_")}`) || /cookie|bearer|auth.?header|key$/i.test(name);
}
