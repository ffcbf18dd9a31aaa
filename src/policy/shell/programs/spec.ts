import { basename } from "node:path";
import type { Access } from "../../finding.ts";
import { type Behaviour, guessedPaths, type PathUse, pathUses, splitNames } from "./behaviour.ts";
import { type Arguments, readArguments } from "./options.ts";

/** A program that is simple enough to be data. Fields that hold options are lists, such as `-o --output`. */
export interface Spec {
  /** What its operands are. `copy` reads all but the last, which it writes. */
  readonly operands: Access | "text" | "copy";
  /** The first operand is text, unless one of these options gave the pattern. */
  readonly pattern?: string;
  /** Options whose value is text, a file that is read, or a file that is written. */
  readonly text?: string;
  readonly reads?: string;
  readonly writes?: string;
  /** Options whose value is a command that it runs. */
  readonly runs?: string;
  /** Options that make it more than read-only. */
  readonly unless?: string;
  /** Options with which it reads whole folders, or `true` if it always does. */
  readonly scans?: string | true;
  /** It reads whole folders even without those options, though no file that git does not track. */
  readonly searchesTracked?: boolean;
  /** Some versions take all that follows the first operand as files. */
  readonly ordered?: boolean;
}

export function readBySpec(spec: Spec, args: readonly string[]): Arguments {
  return readArguments(args, [spec.text, spec.reads, spec.writes, spec.runs].join(" "), spec.ordered);
}

export function behaviourBySpec(spec: Spec, args: readonly string[]): Behaviour {
  const given = readBySpec(spec, args);
  const { operands, unless, writes, runs, reads } = spec;
  const seesNoContent = operands === "text" || operands === "list";
  const safeWithAnyArgs = seesNoContent && !(unless || writes || runs || reads);
  const onlyReads = (seesNoContent || operands === "read") && ![unless, writes, runs].some(given.has);
  const text = splitNames(spec.text).concat(splitNames(runs));
  const otherValues = given.options.flatMap(({ name, value }) => (text.includes(name) ? [] : (value ?? [])));
  const scans = spec.scans === true || given.has(spec.scans);
  const named = operandPaths(spec, given);
  const searched = named.length > 0 ? named.map(({ word }) => word) : ["."];
  return {
    class: safeWithAnyArgs || (onlyReads && !given.ambiguous) ? "read-only" : "normal",
    safeWithAnyArgs,
    scans: scans ? "always" : undefined,
    searches: scans || spec.searchesTracked ? searched : undefined,
    scripts: given.valuesOf(runs),
    paths: [
      ...named,
      ...pathUses(given.valuesOf(reads), "read"),
      ...pathUses(given.valuesOf(writes), "write"),
      ...(operands === "text" ? [] : guessedPaths(otherValues, "read")),
    ],
  };
}

function operandPaths({ operands: access, pattern, writes }: Spec, given: Arguments): PathUse[] {
  const operands = pattern === undefined || given.has(pattern) ? given.operands : given.operands.slice(1);
  if (access === "text") return [];
  if (access === "any") return guessedPaths(operands);
  if (access !== "copy") return pathUses(operands, access);
  const [folder] = given.valuesOf(writes);
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const target = folder ?? operands.at(-1) ?? "";
  const copies = target.startsWith("/dev/") ? [] : sources.map((source) => `${target}/${basename(source)}`);
  return [...pathUses(sources, "read"), ...pathUses([target, ...copies], "write")];
}
