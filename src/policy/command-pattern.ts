import { matchesName } from "./path-matching.ts";

/** How people and rules see text that is known only when the command runs. */
export const UNKNOWN_TEXT = "…";

const TAKES_PROSE = /^(-a?m|--(message|title|body))$/;

type Words = readonly string[];

/** As a file system that ignores case would find it: `C:\Git\GIT.EXE` is `git`. */
export function programName(word: string): string {
  const start = Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1;
  return word
    .slice(start)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|com)$/, "");
}

/** For allow rules: the command begins with just these words. */
export function matchesPrefix(pattern: Words, words: Words): boolean {
  return pattern.every((glob, index) => matchesName(glob, words[index] ?? ""));
}

/** For deny and ask rules: from any folder, past other options, and with options in any order. */
export function matchesLoosely([program = "", ...wanted]: Words, words: Words): boolean {
  if (!matchesName(programName(program), programName(words[0] ?? ""))) return false;
  const args = words.slice(1);
  const operands = wanted.filter((word) => !isOption(word));
  return hasOperands(operands, args) && wanted.filter(isOption).every((option) => hasOption(option, args));
}

/** Whether a command matches one of these patterns, as it would an allow rule. */
export function prefixMatcher(lines: readonly string[]): (words: Words) => boolean {
  const patterns = lines.flatMap(choicesOf);
  return (words) => patterns.some((pattern) => matchesPrefix(pattern, words));
}

/** Whether a command matches one of these patterns, as it would a deny rule. */
export function looseMatcher(lines: readonly string[]): (words: Words) => boolean {
  const patterns = lines.flatMap(choicesOf);
  return (words) => {
    const name = programName(words[0] ?? "");
    return patterns.some((pattern) => matchesName(pattern[0] ?? "", name) && matchesLoosely(pattern, words));
  };
}

/** The words of a line, once for each of its `a|b` choices. */
function choicesOf(line: string): Words[] {
  const extend = (starts: Words[], choices: string): Words[] =>
    starts.flatMap((start) => choices.split("|").map((word) => [...start, word]));
  return line.split(" ").reduce(extend, [[]]);
}

/** Whether an argument that is known only when the command runs could make it match loosely. */
export function mayMatchLoosely(pattern: Words, words: Words): boolean {
  const unknown = words.findIndex(
    (word, index) => word === UNKNOWN_TEXT && !TAKES_PROSE.test(words[index - 1] ?? ""),
  );
  const filled = (start: number): Words => words.toSpliced(unknown, 1, ...pattern.slice(start));
  return unknown > 0 && pattern.some((_, start) => matchesLoosely(pattern, filled(start + 1)));
}

/** Programs accept any start of a long option that is not ambiguous. */
export function isSpellingOf(given: string, option: string): boolean {
  return given === option || (given.length > 2 && given.startsWith("--") && option.startsWith(given));
}

export function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith("-");
}

function hasOperands(wanted: Words, args: Words): boolean {
  let found = 0;
  for (const [index, arg] of args.entries()) {
    const glob = wanted[found];
    if (glob === undefined) break;
    if (isOption(arg)) continue;
    if (matchesName(glob, arg)) found++;
    else if (!mayBeSetting(arg, args[index - 1] ?? "")) return false;
  }
  return found === wanted.length || wanted[found] === "*";
}

/** The `prod` of `kubectl -n prod delete`, or the `+nightly` of `cargo +nightly publish`. */
function mayBeSetting(arg: string, previous: string): boolean {
  return arg.startsWith("+") || (isOption(previous) && !previous.includes("="));
}

function hasOption(option: string, args: Words): boolean {
  const given = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (!/^-[a-z]{1,3}$/i.test(option))
    return given.some((arg) => matchesName(option, arg) || isSpellingOf(arg.replace(/=.*/s, ""), option));
  const letters = given.filter((arg) => /^-\w+$/.test(arg)).join("");
  return [...option].every((letter) => letters.includes(letter));
}
