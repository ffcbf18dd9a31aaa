import { summaryBlock, withLineEnds } from "../chat/blocks.ts";
import { readProse } from "../chat/body.ts";
import type { Edit } from "../chat/edit.ts";
import { blockMarker } from "../chat/markers.ts";
import { nextStep } from "../chat/next-step.ts";
import { noteLine } from "../chat/notes.ts";
import { type Block, blockStart, type Chat } from "../chat/parse.ts";
import { inContext, type Turn, turnsOf } from "../chat/turns.ts";
import { clip } from "../common/clip.ts";
import { Failure } from "../common/failure.ts";
import { endsTrimming } from "../prompt/build.ts";
import { transcriptOf } from "../prompt/side-requests.ts";
import { messageTokens, sum, tokensIn } from "../prompt/size.ts";
import { carriedOver } from "./carry-over.ts";
import type { Run } from "./run.ts";
import { addSpending, type Spending } from "./spending.ts";
import { strings } from "./strings.ts";
import { type Room, SUMMARY_SHARE, summarise } from "./summarise.ts";

/** Shares of what a request may hold. Each compaction costs the provider's cache, so it must free enough to last. */
const RECENT_SHARE = 0.25;
const TRIMMED_SHARE = 0.6;
/** Well over the whole, since both sizes are estimates. */
const HOPELESS_SHARE = 1.3;

const QUOTE_LENGTH = 80;

const TOO_LARGE =
  "The results of your last calls were too large for you, so they are only summed up above. Do not repeat those calls: ask for less at a time.";

/** Leaves out old tool output if that is enough, and else summarises old turns. False if it can do neither. */
export async function compact(
  run: Run,
  window: Room,
  fixedTokens: number,
  refusal: Failure | undefined,
): Promise<boolean> {
  const { room } = window;
  const { summary, blocks } = inContext(run.live.chat);
  const turns = turnsOf(blocks);
  const size = (turn: Turn, trimmed = false): number => messageTokens(run.messagesOf(turn, trimmed));
  const last = turns.at(-1);
  if (!last) return false;
  // Messages that the model has not seen must stay whole, however many follow each other.
  const unanswered = turns.slice(turns.findLastIndex(({ block }) => block.role !== "user") + 1);
  // With nothing above them to summarise, they are to blame once they outweigh the prompt and tools.
  const mostTokens = unanswered.length === turns.length ? fixedTokens : room * HOPELESS_SHARE;
  if (sum(unanswered, (turn) => textTokens(run, turn)) > mostTokens) {
    if (refusal)
      throw new Failure(`${refusal.message} ${strings.messageTooLarge(quoteOfLargest(run, unanswered))}`);
    return false;
  }

  const latest = unanswered.length > 0 ? unanswered : [last];
  let recentTokens = sum(latest, size);
  // Results too large for the model can only reach it as a summary.
  const summaryTokens = room * SUMMARY_SHARE;
  const keepsLast =
    last.results.length === 0 || recentTokens < Math.max(summaryTokens, room - fixedTokens - summaryTokens);
  let count = keepsLast ? turns.length - latest.length : turns.length;
  for (const turn of keepsLast ? turns.slice(0, count).reverse() : []) {
    if (recentTokens + size(turn) > room * RECENT_SHARE) break;
    recentTokens += size(turn);
    count--;
  }
  const old = turns.slice(0, count);
  // Where prompt and tools nearly fill the room, every step would else begin with a summary that frees nothing.
  if (old.length === 0 || (!refusal && sum(old, size) < summaryTokens)) return false;

  const lastOutput = old.findLast(({ results }) => results.length > 0);
  const aroundTokens = fixedTokens + recentTokens + tokensIn(summary ? readProse(summary) : "");
  const suffices = aroundTokens + sum(old, (turn) => size(turn, true)) < room * TRIMMED_SHARE;
  if (!keepsLast) return writeSummary(run, window, old, { unseen: last });
  if (!lastOutput || !suffices || turns.slice(turns.indexOf(lastOutput)).some(endsTrimming))
    return writeSummary(run, window, old, {});
  run.emit({ type: "status", message: strings.trimming });
  return insertBelow(run, lastOutput, noteLine({ trimmed: true }));
}

/** Without images and PDFs, whose tokens are only guessed. */
function textTokens(run: Run, turn: Turn): number {
  return tokensIn(transcriptOf(run.messagesOf(turn, false), true));
}

function quoteOfLargest(run: Run, messages: readonly Turn[]): string {
  const largest = messages.reduce((one, other) =>
    textTokens(run, other) > textTokens(run, one) ? other : one,
  );
  return clip(readProse(largest.block), QUOTE_LENGTH).replace(/\s+/g, " ");
}

/** Summarises all but a turn that still waits for something. False when there is nothing to summarise. */
export async function compactAll(run: Run, window: Room, focus: string | undefined): Promise<boolean> {
  await run.prompt(run.live.chat);
  const { chat } = run.live;
  const turns = turnsOf(inContext(chat).blocks);
  const old = nextStep(chat).kind === "idle" ? turns : turns.slice(0, -1);
  return writeSummary(run, window, old, { focus });
}

/** `unseen` is a turn whose results the model has not had yet. */
async function writeSummary(
  run: Run,
  window: Room,
  old: readonly Turn[],
  { focus, unseen }: { focus?: string; unseen?: Turn },
): Promise<boolean> {
  const { chat } = run.live;
  const { summary } = inContext(chat);
  const earlier = summary ? readProse(summary) : "";
  const turns = old.map((turn) => transcriptOf(run.messagesOf(turn, false), turn === unseen));
  let spent: Spending = {};
  const onSpent = (more: Spending): Spending => (spent = addSpending([spent, more]));
  const { text, covered } = await summarise(run, window, { earlier, turns, focus }, onSpent).catch(
    async (error: unknown) => {
      await noteCost(run, old, spent);
      throw error;
    },
  );
  const last = old[covered - 1];
  if (!last) return false;
  if (covered < old.length) run.emit({ type: "warning", message: strings.partlySummarised });
  const parts = [text, ...carriedOver(run, chat, last, window.room), ...(last === unseen ? [TOO_LARGE] : [])];
  return insertBelow(
    run,
    last,
    `\n${summaryBlock(parts.join("\n\n"), { model: run.profile.model, ...spent })}`,
  );
}

/** An empty summary stands for nothing, but its note counts towards the chat's total. */
async function noteCost(run: Run, [first]: readonly Turn[], spent: Spending): Promise<void> {
  if (!first || noteLine(spent) === "") return;
  const stop = run.signal.aborted ? "cancelled" : "interrupted";
  const note = noteLine({ model: run.profile.model, ...spent, stop });
  await insertBelow(run, first, `\n${blockMarker("summary")}${note}`);
}

/** False when a person has changed that turn meanwhile. */
async function insertBelow({ live }: Run, turn: Turn, text: string): Promise<boolean> {
  const anchor = turn.results.at(-1) ?? turn.block;
  let edit: Edit | undefined;
  await live.change((chat) => {
    edit = editBelow(chat, anchor, text);
    return edit;
  });
  return edit !== undefined;
}

function editBelow(chat: Chat, anchor: Block, text: string): Edit | undefined {
  const words = anchor.raw.trimEnd();
  const found = chat.blocks.lastIndexOf(anchor);
  // A block is parsed anew when something is added right below it.
  const index = found < 0 ? chat.blocks.findLastIndex(({ raw }) => raw.trimEnd() === words) : found;
  if (index < 0) return undefined;
  const lastLineRest = chat.blocks[index]?.raw.slice(words.length).split(/[\r\n]/, 1)[0] ?? "";
  const from = blockStart(chat, index) + words.length + lastLineRest.length;
  return { from, to: from, insert: withLineEnds(chat, `\n${text.slice(0, -1)}`) };
}
