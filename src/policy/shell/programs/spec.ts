import { basename } from "node:path";
import type { Access } from "../../finding.ts";
import { type Behaviour, guesses, list, type PathUse, uses } from "./behaviour.ts";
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
  const inert = seesNoContent && !(unless || writes || runs || reads);
  const onlyReads = (seesNoContent || operands === "read") && ![unless, writes, runs].some(given.has);
  const text = list(spec.text).concat(list(runs));
  const otherValues = given.options.flatMap(({ name, value }) => (text.includes(name) ? [] : (value ?? [])));
  return {
    class: inert || (onlyReads && !given.ambiguous) ? "read-only" : "normal",
    inert,
    scans: spec.scans === true || given.has(spec.scans) ? "always" : undefined,
    scripts: given.valuesOf(runs),
    paths: [
      ...operandPaths(spec, given),
      ...uses(given.valuesOf(reads), "read"),
      ...uses(given.valuesOf(writes), "write"),
      ...(operands === "text" ? [] : guesses(otherValues, "read")),
    ],
  };
}

function operandPaths({ operands: access, pattern, writes }: Spec, given: Arguments): PathUse[] {
  const operands = pattern === undefined || given.has(pattern) ? given.operands : given.operands.slice(1);
  if (access === "text") return [];
  if (access === "any") return guesses(operands);
  if (access !== "copy") return uses(operands, access);
  const [folder] = given.valuesOf(writes);
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const target = folder ?? operands.at(-1) ?? "";
  const copies = target.startsWith("/dev/") ? [] : sources.map((source) => `${target}/${basename(source)}`);
  return [...uses(sources, "read"), ...uses([target, ...copies], "write")];
}
