import { spawnSync } from "node:child_process";
import type { Case } from "./measure.ts";
import type { Run } from "./rig.ts";

/** GNU time, which ends stderr with the peak resident size in KiB. */
export const WITH_PEAK_MEMORY = ["time", "--format=\\n%M"];

export const peakMegabytes = ({ stderr }: Run): number => Number(stderr.trimEnd().split("\n").at(-1)) / 1024;

export const needingGnuTime =
  (measure: Case): Case =>
  async (rig) =>
    spawnSync("time", ["--version"]).status === 0 ? measure(rig) : { skipped: "GNU time is not on PATH." };
