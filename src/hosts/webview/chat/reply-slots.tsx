import type { VNode } from "preact";
import { state } from "../bridge.ts";
import { Icon } from "../ui/icon.tsx";
import { running } from "./running.ts";
import { strings } from "./strings.ts";
import { Bubble } from "./turn.tsx";

/** Each message that waits, above the place of its answer, in the order that they will run. */
export function ReplySlots(): VNode {
  const queue = (state.work?.queue ?? []).toSorted(
    (a, b) => Number(a.lane === "later") - Number(b.lane === "later"),
  );
  return (
    <>
      {queue.map(({ shown, lane }, index) => (
        <article key={index} class="stack unanswered" aria-label={strings.userTurn}>
          <Bubble {...shown} />
          <p class="tag reply-slot">
            <Icon name={running.value ? "clock" : "debug-pause"} />
            {running.value
              ? strings[lane === "later" ? "laterSlot" : lane === "steer" ? "steerSlot" : "sortingLane"]
              : strings.pausedSlot}
          </p>
        </article>
      ))}
    </>
  );
}
