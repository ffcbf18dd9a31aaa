import type { LiveChat } from "../../agent/live-chat.ts";
import type { Run } from "../../agent/run.ts";
import type { Recorder, Recording } from "./recorder.ts";

/** The checkpoints of one run and its sub-tasks. Neither method fails: a fault becomes a warning. */
export interface Checkpoints {
  readonly before: Run["beforeCall"];
  end(): Promise<void>;
}

/** Nothing is loaded, read or written until a call may change a file. */
export function lazyCheckpoints(live: LiveChat, recording: () => Recording): Checkpoints {
  let recorder: Promise<Recorder> | undefined;
  return {
    before({ prepared: { effects }, ruling: { decision } }): ReturnType<Run["beforeCall"]> {
      const written = effects.flatMap((effect) => (effect.kind === "write" ? effect.path : []));
      const isCommand = effects.some(
        (effect) =>
          (effect.kind === "mcp" && !effect.readOnly) ||
          (effect.kind === "run" && !onlyReads(decision?.rule)),
      );
      const isBridged = effects.some(({ kind }) => kind === "bridged");
      const kind = isBridged ? "bridged" : isCommand ? "command" : "tool";
      if (kind === "tool" && written.length === 0) return undefined;
      recorder ??= import("./recorder.ts").then(({ Recorder }) => new Recorder(recording(), live));
      return recorder.then((it) => it.before(kind, [...written, ...(decision?.clearance?.targets ?? [])]));
    },
    end: async () => (await recorder)?.end(),
  };
}

/** A preset's rule names the riskiest part of a call. */
export function onlyReads(rule: string | undefined): boolean {
  return /^\w+:read(?:-only)?$/.test(rule ?? "");
}
