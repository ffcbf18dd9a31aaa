import { editBetween } from "../chat/edit.ts";
import { textOfChat } from "../chat/parse.ts";
import type { Leftovers } from "../storage/journal.ts";
import type { ResultWriter } from "./record-result.ts";
import { rescue } from "./rescue.ts";
import { reportInterrupted } from "./started-calls.ts";
import { strings } from "./strings.ts";
import { queueRepair, withUnsavedEdits } from "./unsaved-edits.ts";

/** Puts back what an earlier run wrote but never saved, and gives the calls that it began a result. */
export async function recover(run: ResultWriter, leftovers: Leftovers): Promise<void> {
  if (leftovers.edits.length > 0 || leftovers.queue || leftovers.draft) await restoreText(run, leftovers);
  await reportInterrupted(run, leftovers.started);
}

async function restoreText({ live, emit }: ResultWriter, leftovers: Leftovers): Promise<void> {
  let restored = false;
  let lost = "";
  await live.change((found) => {
    const { chat, unplaced } = withUnsavedEdits(found, leftovers.edits);
    restored = chat !== found;
    lost = unplaced;
    return restored ? editBetween(textOfChat(found), textOfChat(chat)) : undefined;
  });
  const requeued = await live
    .changeQueue((whole) => queueRepair(whole, leftovers))
    .catch((error: unknown) => {
      // So that the journal is kept for another try.
      live.lossCause = "failure";
      throw error;
    });
  if (restored || requeued) emit({ type: "warning", message: strings.restored });
  if (lost !== "") emit(rescue(lost));
}
