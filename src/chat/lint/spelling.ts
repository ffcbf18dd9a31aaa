import { distance } from "fastest-levenshtein";

/** The name that `typed` is a typo of, if there is one. */
export function nearestName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const letters = (name: string): string => [...bare(name)].sort().join("");
  const typos = (name: string): number =>
    Math.min(distance(bare(typed), bare(name)), letters(typed) === letters(name) ? 1 : Infinity);
  return names
    .filter((name) => typos(name) <= (name.length > 7 ? 2 : 1))
    .sort((a, b) => typos(a) - typos(b))[0];
}
