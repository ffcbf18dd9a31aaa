import { bodyOf } from "../../chat/body.ts";
import { type Edit, editBetween } from "../../chat/edit.ts";
import { type Block, type Chat, parseChat, reparse, sliceChat } from "../../chat/parse.ts";
import { missingUserMarker } from "../../chat/preamble.ts";
import { splitQueue } from "../../chat/queue.ts";
import { inContext, pairResults, type Turn } from "../../chat/turns.ts";
import { Failure } from "../../common/failure.ts";
import { isPreambleKey } from "../../config/preamble.ts";
import type { Assets } from "../../storage/assets.ts";
import { usageOf } from "../history/facts.ts";
import type { TurnPlace } from "./edits.ts";
import { stepDetail } from "./steps.ts";
import { strings } from "./strings.ts";
import { blocksOf, shownTurns, turnView } from "./turn-view.ts";
import type { StepDetail, TranscriptUpdate } from "./view.ts";

const FIRST_TURNS = 12;
const OLDER_TURNS = 12;

/** No id is given twice, so one from an earlier showing, or from another chat, can name no turn here. */
let lastId = 0;

/** One chat's text, as what a view has yet to be told. It can be thrown away at any time. */
export class Transcript {
  /** As a run would see it: a question that has no marker has one here. */
  chat: Chat = parseChat("");
  private stored = this.chat;
  private text: string | undefined;
  private turns: readonly Turn[] = [];
  private readonly ids = new WeakMap<Block, number>();
  /** The index of the oldest turn that is shown. */
  private first: number | undefined;
  /** By turn, the blocks that its view was made from. */
  private told = new Map<number, readonly Block[]>();

  constructor(private readonly assets: Assets) {}

  /** Takes the chat's text, or the parse that its editor keeps. */
  follow(source: string | Chat): void {
    if (source === this.text || source === this.stored) return;
    this.stored = typeof source === "string" ? reparse(this.stored, this.editTo(source)) : source;
    this.text = typeof source === "string" ? source : undefined;
    const marker = missingUserMarker(this.stored, isPreambleKey);
    this.chat = marker ? reparse(this.stored, marker) : this.stored;
    const before = this.turns;
    this.turns = shownTurns(splitQueue(this.chat).active);
    this.passOnIds(before);
  }

  showOlder(): void {
    this.first = Math.max(0, (this.first ?? 0) - OLDER_TURNS);
  }

  /** Takes in the turn at this index, and returns its id. */
  reveal(index: number): number | undefined {
    const turn = this.turns[index];
    this.first = Math.max(0, Math.min(this.first ?? index, index - 1));
    return turn && this.idOf(turn);
  }

  update(): TranscriptUpdate {
    const { turns, told, chat } = this;
    const newest = Math.max(0, turns.length - FIRST_TURNS);
    const first = Math.min(this.first ?? newest, newest);
    if (turns.length > 0) this.first = first;
    this.told = new Map();
    const changed = turns.slice(first).flatMap((turn, offset) => {
      const id = this.idOf(turn);
      const reply = replyEndingAt(turns, first + offset);
      const sources = [turn, ...reply].flatMap(blocksOf);
      this.told.set(id, sources);
      return isSame(told.get(id), sources) ? [] : turnView(id, turn, reply, this.assets);
    });
    return {
      ids: [...this.told.keys()],
      changed,
      hasOlder: first > 0,
      usage: usageOf(chat),
      context: contextOf(chat),
    };
  }

  /** For an edit, which is planned on whatever the file holds by then. */
  placeOf(id: number): TurnPlace {
    const index = this.turns.findIndex((turn) => this.idOf(turn) === id);
    const turn = this.turns[index];
    if (!turn) throw new Failure(strings.turnChanged);
    return { index, turn };
  }

  detailOf(id: number, call: number): StepDetail {
    const answer = pairResults(this.placeOf(id).turn).answers[call];
    if (!answer) throw new Failure(strings.turnChanged);
    return stepDetail(answer, this.assets);
  }

  private editTo(text: string): Edit {
    const before = this.text ?? sliceChat(this.stored, 0, this.stored.length);
    const { length } = before;
    return text.startsWith(before)
      ? { from: length, to: length, insert: text.slice(length) }
      : editBetween(before, text);
  }

  private idOf({ block }: Turn): number {
    const id = this.ids.get(block) ?? ++lastId;
    this.ids.set(block, id);
    return id;
  }

  /** A block that was read anew takes the id of the one that it replaced: the same text, else the next in line. */
  private passOnIds(before: readonly Turn[]): void {
    const present = new Set(this.turns.map(({ block }) => block));
    let gone = before.filter(({ block }) => !present.has(block) && this.ids.has(block));
    if (gone.length === 0) return;
    const earlier = new Set(before.map(({ block }) => block));
    const fresh = this.turns.slice(this.first).filter(({ block }) => !earlier.has(block));
    const likenesses = [(block: Block) => block.raw.trimEnd(), (block: Block) => block.role];
    for (const likeness of likenesses) {
      const heirs = new Map<string, Block[]>();
      for (const { block } of fresh) {
        const alike = heirs.get(likeness(block)) ?? [];
        if (!this.ids.has(block)) alike.push(block);
        heirs.set(likeness(block), alike);
      }
      gone = gone.filter((turn) => {
        const heir = heirs.get(likeness(turn.block))?.shift();
        if (!heir) return true;
        this.ids.set(heir, this.idOf(turn));
        // The block above a queue is a copy, and the original comes back when the queue goes.
        this.ids.delete(turn.block);
        return false;
      });
    }
  }
}

/** The model's turns in a row, if the one at `index` is their last. */
function replyEndingAt(turns: readonly Turn[], index: number): readonly Turn[] {
  const isModels = (at: number): boolean =>
    ["assistant", "tool_execute"].includes(turns[at]?.block.role ?? "");
  if (isModels(index + 1)) return [];
  let start = index + 1;
  while (isModels(start - 1)) start--;
  return turns.slice(start, index + 1);
}

/** Unknown from a summary until the next reply. */
function contextOf(chat: Chat): number | undefined {
  const last = inContext(chat).blocks.findLast(
    (block) => block.role === "assistant" && bodyOf(block).note.in,
  );
  const usage = last && usageOf({ blocks: [last] });
  return usage && usage.input + usage.output;
}

function isSame(before: readonly Block[] | undefined, now: readonly Block[]): boolean {
  return before?.length === now.length && before.every((block, index) => block === now[index]);
}
