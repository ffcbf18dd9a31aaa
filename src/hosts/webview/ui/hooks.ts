import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../../common/failure.ts";
import { request, state } from "../bridge.ts";
import { language } from "../language.ts";
import type { Requests } from "../protocol.ts";

type Question = {
  [Name in keyof Requests]: Parameters<Requests[Name]> extends [] ? Name : never;
}[keyof Requests];

interface Answer<Value> {
  readonly value?: Value;
  readonly problem?: string;
}

/** Asks again when `version` or the language changes. Until then the last answer stands. */
export function useAnswer<Name extends Question>(
  name: Name,
  version = state.settingsVersion,
): Answer<ReturnType<Requests[Name]>> {
  return useRequest(() => request<Question>(name) as Promise<ReturnType<Requests[Name]>>, [version]);
}

/** As `useAnswer`, for a request with arguments. It is made once `inputs` have rested for `pauseMs`. */
export function useRequest<Value>(
  ask: () => Promise<Value>,
  inputs: readonly unknown[],
  pauseMs = 0,
): Answer<Value> {
  const answer = useSignal<Answer<Value>>({});
  useEffect(() => {
    let latest = true;
    const timer = setTimeout(async () => {
      const fresh = await ask().then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (latest) answer.value = fresh;
    }, pauseMs);
    return () => {
      latest = false;
      clearTimeout(timer);
    };
  }, [...inputs, language.value]);
  return answer.value;
}

export type Progress =
  { readonly kind: "idle" } | { readonly kind: "working" | "done" | "failed"; readonly message: string };

export interface Task {
  readonly progress: Progress;
  /** One at a time. `work` may resolve to what to tell the person. */
  run(message: string, work: () => Promise<unknown>): Promise<void>;
  reset(): void;
}

/** Work that a button starts, whose progress and fault are shown beside it. */
export function useTask(): Task {
  const progress = useSignal<Progress>({ kind: "idle" });
  const isWorking = (): boolean => progress.peek().kind === "working";
  const reset = (): void => {
    if (!isWorking()) progress.value = { kind: "idle" };
  };
  // The message cannot be translated, so it goes when the language changes.
  useEffect(reset, [language.value]);
  return {
    progress: progress.value,
    reset,
    async run(message, work): Promise<void> {
      if (isWorking()) return;
      progress.value = { kind: "working", message };
      try {
        const result = await work();
        progress.value = typeof result === "string" ? { kind: "done", message: result } : { kind: "idle" };
      } catch (error) {
        progress.value = { kind: "failed", message: messageOf(error) };
      }
    },
  };
}
