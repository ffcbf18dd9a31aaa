import { type Outcome, outcomeLines } from "../../../app/review/describe.ts";
import type { ReviewHost } from "../../../app/review/locked-chat.ts";
import { changedFiles, keep, type Selection, undo } from "../../../app/review/review.ts";
import { command, notify } from "../notices.ts";
import { person } from "../person.ts";
import { statusChanged } from "../runs.ts";
import { refreshDiffs } from "./diff-view.ts";
import { strings } from "./strings.ts";

export type Verdict = "keep" | "undo";

export async function applyVerdict(
  host: ReviewHost,
  chatPath: string,
  verdict: Verdict,
  selection: Selection,
): Promise<void> {
  const mixed = selection.files.filter((file) => file.mixed);
  const names = mixed.map(({ shown }) => shown).join("\n");
  if (verdict === "keep") await keep(host, chatPath, selection);
  else if (mixed.length === 0 || (await person.confirm(strings.undoMixed, names))) {
    const outcome = await undo(host, chatPath, selection);
    if (outcome.faults.length > 0 || outcome.movedIn || selection.files.length > 1)
      tellOutcome(outcome, chatPath);
  }
  await refreshViews(host, chatPath);
}

/** With `path`, it offers to take that back. */
export function tellOutcome(outcome: Outcome, path?: string): void {
  const buttons = path ? { [strings.undo]: command("chatmd.undoRewind", { path }) } : {};
  notify(outcome.faults.length > 0 ? "warning" : "info", outcomeLines(outcome).join(" "), buttons);
}

export async function refreshViews(host: ReviewHost, chatPath: string): Promise<void> {
  statusChanged.fire();
  await refreshDiffs(chatPath, await changedFiles(host, chatPath));
}
