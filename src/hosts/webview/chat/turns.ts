import { effect, type Signal, signal } from "@preact/signals";
import type { TurnView } from "../../../app/transcript/view.ts";
import { state } from "../bridge.ts";

/** The shown turns, oldest first. Each is a signal of its own, so that a word redraws only its turn. */
export const turns = signal<readonly Signal<TurnView>[]>([]);

/** Whether the transcript keeps its end in view. */
export const following = signal(true);

export function followTranscript(): void {
  let chat = state.opened;
  effect(() => {
    const { transcript, opened } = state;
    if (!transcript) return;
    const before = opened === chat ? turns.peek() : [];
    chat = opened;
    const byId = new Map(before.map((turn) => [turn.peek().id, turn]));
    for (const view of transcript.changed) {
      const known = byId.get(view.id);
      if (known) known.value = view;
      else byId.set(view.id, signal(view));
    }
    const now = transcript.ids.flatMap((id) => byId.get(id) ?? []);
    const shown = turns.peek();
    if (now.length !== shown.length || now.some((turn, index) => turn !== shown[index])) turns.value = now;
  });
}

export function turnsAfter(id: number): TurnView[] {
  const all = turns.peek().map((turn) => turn.peek());
  return all.slice(all.findIndex((turn) => turn.id === id) + 1);
}
