import type { Run } from "../../agent/run.ts";
import type { Recorder, Recording } from "./recorder.ts";

/** The checkpoints of one run and its sub-tasks. Neither method fails: a fault becomes a warning. */
export interface Checkpoints {
  readonly before: Run["beforeCall"];
  end(): Promise<void>;
}

/** Nothing is loaded, read or written until a call may change a file. */
export function lazyCheckpoints(recording: () => Recording): Checkpoints {
  let recorder: Promise<Recorder> | undefined;
  return {
    before({ prepared: { effects }, ruling: { decision } }): Promise<() => void> | undefined {
      const written = effects.flatMap((effect) => (effect.kind === "write" ? effect.path : []));
      const anywhere = effects.some(
        (effect) =>
          effect.kind === "bridged" ||
          (effect.kind === "mcp" && !effect.readOnly) ||
          (effect.kind === "run" && !onlyReads(decision?.rule)),
      );
      if (!anywhere && written.length === 0) return undefined;
      recorder ??= import("./recorder.ts").then(({ Recorder }) => new Recorder(recording()));
      const named = [...written, ...(decision?.clearance?.targets ?? [])];
      const goesOn = effects.some((effect) => effect.kind === "run" && effect.background);
      return recorder.then((it) => it.before({ named, anywhere })).then((end) => (goesOn ? () => {} : end));
    },
    end: async () => (await recorder)?.end(),
  };
}

/** A preset's rule names the gravest part of a call. */
export function onlyReads(rule: string | undefined): boolean {
  return /^\w+:read(?:-only)?$/.test(rule ?? "");
}
