import type { LiveChat } from "../../agent/live-chat.ts";
import type { Run } from "../../agent/run.ts";
import type { Recorder, Recording } from "./recorder.ts";

/** The checkpoints of one run. No method fails: a fault becomes a warning. */
export interface Checkpoints {
  readonly before: Run["beforeCall"];
  readonly completeNotes: Run["completeNotes"];
  /** A sub-task's changes go to the recorder of its parent. */
  recorder(): Promise<Recorder>;
  end(): Promise<void>;
}

/** Nothing is loaded, read or written until a call may change a file. */
export function lazyCheckpoints(
  live: LiveChat,
  recording: () => Recording,
  parent?: Checkpoints,
): Checkpoints {
  let loading: Promise<Recorder> | undefined;
  const recorder = (): Promise<Recorder> =>
    (loading ??=
      parent?.recorder() ?? import("./recorder.ts").then((it) => new it.Recorder(recording(), live)));
  return {
    recorder,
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
      const named = [...written, ...(decision?.clearance?.targets ?? [])];
      return recorder().then((it) => it.before(kind, named, live));
    },
    completeNotes: async () => (await loading)?.completeNotes(live),
    end: async () => (parent ? undefined : (await loading)?.end()),
  };
}

/** A preset's rule names the riskiest part of a call. */
export function onlyReads(rule: string | undefined): boolean {
  return /^\w+:read(?:-only)?$/.test(rule ?? "");
}
