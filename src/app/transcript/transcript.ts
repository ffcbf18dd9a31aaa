import { type Edit, editBetween, growthOf } from "../../chat/edit.ts";
import { nextStep } from "../../chat/next-step.ts";
import { type Chat, parseChat, reparse, textOfChat } from "../../chat/parse.ts";
import { sentMessages, splitQueue } from "../../chat/queue.ts";
import { nameIn } from "../../chat/queue-edits.ts";
import { lastTurn, pairResults, type Turn } from "../../chat/turns.ts";
import { Failure } from "../../common/failure.ts";
import type { Assets } from "../../storage/assets.ts";
import { withFirstMarker } from "../chat-settings.ts";
import { usageOf } from "../history/facts.ts";
import type { TurnPlace } from "./edits.ts";
import { stepDetail } from "./steps.ts";
import { strings } from "./strings.ts";
import { addUsage, type ChatTotals, chatTotalsOf, replyTotalOf } from "./totals.ts";
import { TurnIds } from "./turn-ids.ts";
import { blocksOf, isModelTurn, readMessage, shownTurns, turnView } from "./turn-view.ts";
import type { ReplyTotal, StepDetail, TranscriptUpdate, TurnView, Work } from "./view.ts";

const AT_A_TIME = 12;
/** More than these come when a long run went on while the view was hidden. */
const MOST_NEW = 100;

/** Whole turns in a row, and what the chat adds up to by their end. */
interface TurnRange extends Pick<Chat, "head" | "blocks"> {
  readonly turns: readonly Turn[];
  readonly totals: ChatTotals;
}

/** Follows one chat's text, and gives the updates that a view needs. It is only a cache. */
export class Transcript {
  /** As a run would see it: a question that has no marker has one here. */
  chat: Chat = parseChat("");
  private stored = this.chat;
  private text: string | undefined;
  /** All above the last turn. It is read again only when it changes, so a streamed word does not touch it. */
  private past = rangeOf(this.chat);
  /** Of the model's turns that end the past. */
  private replySoFar: ReplyTotal | undefined;
  private latest = this.past;
  private turns: readonly Turn[] = [];
  private readonly ids = new TurnIds();
  /** The indexes of the turns that are shown. With no `end`, they reach to the last. */
  private shown: { first?: number; end?: number } = {};
  /** By id, the turn and all else that its view was made from. */
  private sent = new Map<number, { turn: Turn; sources: readonly unknown[] }>();

  constructor(private readonly assets: Assets) {}

  get title(): string {
    return this.latest.totals.title;
  }

  /** In characters. What an update costs grows with this. */
  get lastTurnLength(): number {
    return this.latest.blocks[0]?.raw.length ?? 0;
  }

  /** Takes the chat's text, or the parse that its editor keeps. `edit`: how the text has changed, if known. */
  follow(source: string | Chat, edit?: Edit): void {
    if (source === this.text || source === this.stored) return;
    this.stored = typeof source === "string" ? reparse(this.stored, this.editTo(source, edit)) : source;
    this.text = typeof source === "string" ? source : undefined;
    this.chat = withFirstMarker(this.stored);

    const { active } = splitQueue(this.chat);
    const cut = lastTurn(active)?.index ?? 0;
    const above = { ...active, blocks: active.blocks.slice(0, cut) };
    const isPastUnchanged = above.head === this.past.head && isSame(this.past.blocks, above.blocks);
    if (!isPastUnchanged) {
      this.past = rangeOf(above);
      this.replySoFar = replyTotalOf(replyUpTo(this.past.turns, this.past.turns.length));
    }
    this.latest = rangeOf({ ...active, blocks: active.blocks.slice(cut) }, this.past.totals);
    const before = this.turns;
    this.turns = this.past.turns.concat(this.latest.turns);
    const from = isPastUnchanged ? this.past.turns.length : this.firstShown();
    this.ids.carryOver(before.slice(isPastUnchanged ? from : 0), this.turns.slice(from));
  }

  show(which: "older" | "newer" | "latest"): void {
    const { end } = this.shown;
    if (which === "older") this.shown.first = Math.max(0, this.firstShown() - AT_A_TIME);
    if (which === "newer") this.shown.end = end && this.endAt(end + AT_A_TIME);
    if (which === "latest") this.shown = {};
  }

  /** Shows the turn at this index with those around it, and returns its id. */
  reveal(index: number): number | undefined {
    const turn = this.turns[index];
    this.shown = { first: Math.max(0, index - 1), end: this.endAt(index + AT_A_TIME) };
    return turn && this.ids.of(turn);
  }

  update(): TranscriptUpdate {
    const { turns, sent } = this;
    const unsent = (this.shown.end ?? turns.length) - this.firstShown() - sent.size;
    if (unsent > MOST_NEW) this.show("latest");
    const first = this.firstShown();
    const { end = turns.length } = this.shown;
    if (turns.length > 0) this.shown.first = first;
    this.sent = new Map();
    const changed = turns.slice(first, end).flatMap((turn, offset): TurnView | [] => {
      const id = this.ids.of(turn);
      const last = sent.get(id);
      const reply = last?.turn === turn ? undefined : this.replyEndingAt(first + offset);
      const sources = reply
        ? [reply.above, ...[turn, ...reply.turns].flatMap(blocksOf)]
        : (last?.sources ?? []);
      this.sent.set(id, { turn, sources });
      if (!reply || isSame(last?.sources, sources)) return [];
      const total = reply.turns.length > 0 ? replyTotalOf(reply.turns, reply.above) : undefined;
      return turnView(id, turn, this.assets, total);
    });
    const { usage, context } = this.latest.totals;
    const sorting = usageOf({ blocks: splitQueue(this.chat).queue.map(({ block }) => block) });
    const messages = turns.slice(end).filter(({ block }) => block.role === "user").length;
    return {
      ids: [...this.sent.keys()],
      changed,
      hasOlder: first > 0,
      newer: end < turns.length ? { messages } : undefined,
      usage: addUsage(usage, sorting),
      context,
    };
  }

  work(): Work {
    const { active, queue } = splitQueue(this.chat);
    const { task, todos } = this.latest.totals;
    const sent = sentMessages(queue).map((entry) => ({
      name: nameIn(queue, entry),
      lane: entry.lane,
      shown: readMessage(entry.block),
    }));
    return { task, todos, queue: sent, unfinished: sent.length > 0 || nextStep(active).kind !== "idle" };
  }

  /** For an edit, which is planned on whatever the file holds by then. */
  placeOf(id: number): TurnPlace {
    const index = this.turns.findLastIndex((turn) => this.ids.of(turn) === id);
    const turn = this.turns[index];
    if (!turn) throw new Failure(strings.turnChanged);
    return { index, turn };
  }

  detailOf(id: number, call: number): StepDetail {
    const answer = pairResults(this.placeOf(id).turn).answers[call];
    if (!answer) throw new Failure(strings.turnChanged);
    return stepDetail(answer, this.assets);
  }

  private firstShown(): number {
    const newest = Math.max(0, this.turns.length - AT_A_TIME);
    return Math.min(this.shown.first ?? newest, newest);
  }

  private endAt(index: number): number | undefined {
    return index < this.turns.length ? index : undefined;
  }

  /** The model's turns in a row, if the one at `index` is their last. Those of the past may come summed up. */
  private replyEndingAt(index: number): { turns: readonly Turn[]; above?: ReplyTotal } {
    const { turns } = this;
    const turn = turns[index];
    if (!turn || !isModelTurn(turn) || isModelTurn(turns[index + 1])) return { turns: [] };
    if (index === this.past.turns.length) return { turns: [turn], above: this.replySoFar };
    return { turns: replyUpTo(turns, index + 1) };
  }

  private editTo(text: string, edit: Edit | undefined): Edit {
    const before = this.text ?? textOfChat(this.stored);
    const { length } = before;
    if (edit && before === this.text && length + growthOf(edit) === text.length) return edit;
    return text.startsWith(before)
      ? { from: length, to: length, insert: text.slice(length) }
      : editBetween(before, text);
  }
}

function rangeOf(part: Chat, above?: ChatTotals): TurnRange {
  return { head: part.head, blocks: part.blocks, turns: shownTurns(part), totals: chatTotalsOf(part, above) };
}

function replyUpTo(turns: readonly Turn[], end: number): readonly Turn[] {
  let start = end;
  while (isModelTurn(turns[start - 1])) start--;
  return turns.slice(start, end);
}

function isSame(before: readonly unknown[] | undefined, now: readonly unknown[]): boolean {
  return before?.length === now.length && before.every((item, index) => item === now[index]);
}
