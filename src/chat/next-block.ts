import { appendBlock, WAITING_NOTE } from "./blocks.ts";
import { isBlank } from "./body.ts";
import { claimTyping } from "./claim-typing.ts";
import { applyEdit, type Edit, editBetween } from "./edit.ts";
import { findBlockMarkers } from "./markers.ts";
import { type Chat, parseChat } from "./parse.ts";
import { sentMessages, splitQueue } from "./queue.ts";
import { admitEdit, queueEdit } from "./queue-edits.ts";
import { lastTurn, pairResults } from "./turns.ts";

interface NextBlock {
  readonly edit: Edit;
  readonly runs: boolean;
}

const NO_EDIT: Edit = { from: 0, to: 0, insert: "" };

/** Enter typed after such a last line starts a run. */
export function isRunMarker(line: string): boolean {
  const [marker] = findBlockMarkers(line);
  return marker?.start === 0 && (marker.name === "assistant" || marker.name === "tool_execute");
}

/**
 * The edit of Shift+Enter while no run goes. A draft with nothing else waiting is an ordinary message: in the
 * queue, it would set the stopped task going again.
 */
export function sendKeyEdit(text: string): Edit {
  const whole = parseChat(text);
  const isLoneDraft = splitQueue(whole).queue.every((entry) => entry.lane === "draft" && entry.text !== "");
  const admission = isLoneDraft && admitEdit(whole, () => true);
  return (admission ? nextBlockAfter(text, admission) : nextBlock(text, whole)).edit;
}

/** Its edit includes the `first`. */
function nextBlockAfter(text: string, first: Edit): NextBlock {
  const edited = applyEdit(text, first);
  const { edit, runs } = nextBlock(edited);
  return { edit: editBetween(text, applyEdit(edited, edit)), runs };
}

/** What Shift+Enter does: the block that comes next, and whether a run then starts. */
export function nextBlock(text: string, whole: Chat = parseChat(text)): NextBlock {
  const claim = claimTyping(whole);
  if (claim) return nextBlockAfter(text, claim);
  const { active: chat, queue } = splitQueue(whole);
  const hasDraft = queue.some(({ lane, text }) => lane === "draft" && text !== "");
  const sent = hasDraft && queueEdit(whole, { kind: "submit" });
  if (sent) return { edit: sent, runs: true };
  const turn = lastTurn(chat);
  const last = chat.blocks.at(-1);
  const emptyRole = last && isBlank(last) ? last.role : undefined;
  const unanswered = turn && pairResults(turn).answers.find(({ result }) => !result)?.call;
  if (unanswered && !(unanswered.old && emptyRole === "user"))
    return { edit: appendBlock(chat, "tool_execute", WAITING_NOTE), runs: true };

  const asks = turn
    ? turn.block.role === "user" || turn.results.length > 0
    : !last && chat.head.trim() !== "";
  if (!asks && sentMessages(queue).length > 0) return { edit: NO_EDIT, runs: true };
  if (!asks && emptyRole !== "assistant") return { edit: appendBlock(chat, "user"), runs: false };
  // Above no marker, the run itself tells the question from the preamble.
  return { edit: last ? appendBlock(chat, "assistant") : NO_EDIT, runs: true };
}
