import { computed } from "@preact/signals";
import { state } from "../bridge.ts";

/** Here or elsewhere. A component that reads this is not redrawn by every word of a run's progress. */
export const running = computed(() => (state.run?.kind ?? "idle") !== "idle");

export const runsHere = computed(() => running.value && state.run?.kind !== "elsewhere");

/** The approvals and questions of the shown chat and its sub-tasks. */
export const waitingHere = computed(() => {
  const path = state.opened?.path;
  return (state.waiting ?? []).filter(({ chatPath, owner }) => chatPath === path || owner === path);
});
