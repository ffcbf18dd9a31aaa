import { distance } from "fastest-levenshtein";

/** The name that `typed` is a slip for, if there is one. */
export function nearestName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const letters = (name: string): string => [...bare(name)].sort().join("");
  const slips = (name: string): number =>
    Math.min(distance(bare(typed), bare(name)), letters(typed) === letters(name) ? 1 : Infinity);
  return names
    .filter((name) => slips(name) <= (name.length > 7 ? 2 : 1))
    .sort((a, b) => slips(a) - slips(b))[0];
}
