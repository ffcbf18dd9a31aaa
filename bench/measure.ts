import type { Rig } from "./rig.ts";

export interface Figures {
  readonly chatmd: number;
  readonly floor?: number;
  readonly pi?: number;
}

export const CHATMD_AND_FLOOR = ["chatmd", "floor"] as const;

export interface Target {
  readonly text: string;
  isMet(figures: Figures): boolean;
}

export interface Row {
  readonly name: string;
  readonly figures: Figures;
  readonly target?: Target;
}

/** Throws when the work was not really done. */
export type Case = (rig: Rig) => Promise<Row[] | { skipped: string }>;

/** Milliseconds, on a clock that all processes of a machine share. */
export const now = (): number => Number(process.hrtime.bigint()) / 1e6;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  return (at((sorted.length - 1) >> 1) + at(sorted.length >> 1)) / 2;
}

/**
 * Lets the contenders take turns, with another going first in each round, and drops a first round that
 * warms caches. Returns a function that gives each contender's median of a figure.
 */
export async function interleave<Name extends keyof Figures, Sample>(
  contenders: readonly Name[],
  rounds: number,
  sample: (contender: Name) => Promise<Sample>,
): Promise<(figure: (sample: Sample) => number) => Record<Name, number>> {
  const samples = new Map(contenders.map((name) => [name, [] as Sample[]]));
  for (let round = 0; round <= rounds; round++) {
    const first = round % contenders.length;
    for (const name of [...contenders.slice(first), ...contenders.slice(0, first)])
      samples.get(name)?.push(await sample(name));
  }
  return (figure) =>
    Object.fromEntries([...samples].map(([name, all]) => [name, median(all.slice(1).map(figure))])) as Record<
      Name,
      number
    >;
}

export const atMost = (limit: number): Target => ({
  text: `≤ ${limit.toLocaleString("en")}`,
  isMet: ({ chatmd }) => chatmd <= limit,
});

export const within = (factor: number, other: "floor" | "pi"): Target => ({
  text: `≤ ${factor}× ${other}`,
  isMet: (figures) => figures.chatmd <= factor * (figures[other] ?? Number.NaN),
});

export const floorPlus = (margin: number): Target => ({
  text: `≤ floor + ${margin}`,
  isMet: ({ chatmd, floor = Number.NaN }) => chatmd <= floor + margin,
});

export const both = (a: Target, b: Target): Target => ({
  text: `${a.text} and ${b.text}`,
  isMet: (figures) => a.isMet(figures) && b.isMet(figures),
});

export const either = (a: Target, b: Target): Target => ({
  text: `${a.text} or ${b.text}`,
  isMet: (figures) => a.isMet(figures) || b.isMet(figures),
});
