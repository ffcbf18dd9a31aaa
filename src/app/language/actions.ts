import { posix } from "node:path";
import { bodyOf, isBlank } from "../../chat/body.ts";
import { nextStep } from "../../chat/next-step.ts";
import { splitNotes } from "../../chat/notes.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { type Queued, splitQueue } from "../../chat/queue.ts";
import { nameIn, type QueueChange, type QueuedName } from "../../chat/queue-edits.ts";
import { readReply } from "../../chat/reply.ts";
import { lastTurn, pairResults } from "../../chat/turns.ts";
import { clip } from "../../common/clip.ts";
import { asString } from "../../common/json.ts";
import { relativesIn } from "../branches/links.ts";
import { blocksIn, layoutOf, type Placed, placedBlocks, type Span } from "./layout.ts";
import { strings } from "./strings.ts";
import { usageLine } from "./usage.ts";

/** What a run waits for a person to answer. */
interface Asked {
  readonly id: number;
  readonly kind: "approval" | "question";
  readonly subject: string;
}

export type RunState = "idle" | { readonly waitsFor: readonly Asked[] };

const SUBJECT_LENGTH = 60;

type ChatOperation = "send" | "stop" | "continue" | "runCall" | "runQueue" | "showRequest";
type Stage = "past" | "unsent" | "lastAnswer";
type TurnOperation = "retry" | "branch" | "rewind" | "askAnother";

export type Operation =
  | { readonly kind: ChatOperation }
  | { readonly kind: TurnOperation; readonly block: Block }
  | { readonly kind: "allow" | "deny" | "answer"; readonly id: number }
  | { readonly kind: "refresh"; readonly block: Block; readonly target: string }
  | { readonly kind: "open" | "compare"; readonly path: string }
  | { readonly kind: "queue"; readonly change: QueueChange };

/** It stands above its line. One with no operation only informs. */
interface Action {
  readonly line: number;
  readonly title: string;
  readonly operation?: Operation;
}

/** What can be done now to the chat's end, and to the blocks in `views`. */
export function actionsOf(
  chat: Chat,
  views: readonly Span[],
  state: RunState,
  changedLinks: (block: Block) => readonly string[],
): Action[] {
  const { active, queue } = splitQueue(chat);
  const placed = placedBlocks(chat);
  const lastMessage = active.blocks.findLastIndex((block) => block.role === "user" && !isBlank(block));
  const lastWritten = active.blocks.findLastIndex((block) => !isBlank(block));
  const stageOf = ({ index }: Placed): Stage =>
    index > lastMessage ? "lastAnswer" : index === lastWritten ? "unsent" : "past";
  const turns = [...new Set(views.flatMap((view) => blocksIn(chat, view)))].filter(
    ({ block, index }) => index < active.blocks.length && !isBlank(block),
  );
  return [
    ...(state === "idle" ? toStart(active, placed) : duringRun(active, placed, state.waitsFor)),
    ...turns.flatMap((turn) => [
      ...usageAt(turn),
      ...(state === "idle" ? onTurn(turn, stageOf(turn), changedLinks) : []),
      ...linksAt(turn),
    ]),
    ...queue.flatMap((entry, position) => {
      const line = placed.findLast(({ block }) => block === entry.block)?.first ?? 0;
      return onQueued(entry, nameIn(queue, entry), position, line, state);
    }),
  ];
}

function at(line: number, ...kinds: ChatOperation[]): Action[] {
  return kinds.map((kind) => ({ line, title: strings[kind], operation: { kind } }));
}

function toStart(active: Chat, placed: readonly Placed[]): Action[] {
  const turn = lastTurn(active);
  if (!turn) return placed.length === 0 && active.head.trim() !== "" ? at(0, "send") : [];
  const call = unansweredLine(active, placed);
  if (call !== undefined) return at(call, "runCall");
  if (turn.block.role === "user") return at(placed[turn.index]?.first ?? 0, "send", "showRequest");
  const end = placed[active.blocks.findLastIndex((block) => !isBlank(block))]?.first ?? 0;
  return nextStep(active).kind === "idle" ? [] : at(end, "continue", "showRequest");
}

function duringRun(active: Chat, placed: readonly Placed[], waitsFor: readonly Asked[]): Action[] {
  const end = placed[active.blocks.length - 1]?.first ?? 0;
  const line = unansweredLine(active, placed) ?? end;
  const answers = waitsFor.flatMap(({ id, kind, subject }): Action[] => {
    if (kind === "question") return [{ line, title: strings.answer, operation: { kind: "answer", id } }];
    // It names what it allows, which need not be the call below it: a sub-task or an attachment may ask.
    return [
      { line, title: strings.allow(clip(subject, SUBJECT_LENGTH)), operation: { kind: "allow", id } },
      { line, title: strings.deny, operation: { kind: "deny", id } },
    ];
  });
  return [...answers, ...at(end, "stop")];
}

/** Calls run in order, so only the first that has no result can be next. */
function unansweredLine(active: Chat, placed: readonly Placed[]): number | undefined {
  const turn = lastTurn(active);
  const reply = turn && placed[turn.index];
  const call =
    reply && layoutOf(reply.block).calls[pairResults(turn).answers.findIndex(({ result }) => !result)];
  return call && reply.first + call.first;
}

function usageAt({ block, first }: Placed): Action[] {
  const title = usageLine(block);
  return title ? [{ line: first, title }] : [];
}

function onTurn(
  { block, first: line }: Placed,
  stage: Stage,
  changedLinks: (block: Block) => readonly string[],
): Action[] {
  const on = (...kinds: TurnOperation[]): Action[] =>
    kinds.map((kind) => ({ line, title: strings[kind], operation: { kind, block } }));
  // Retrying an older reply would discard every turn below it. A branch does that job.
  if (block.role === "assistant")
    return [
      ...(stage === "lastAnswer" ? on("retry") : []),
      ...(readReply(block).calls[0] ? [] : on("branch")),
    ];
  if (block.role !== "user") return [];
  const refreshes = changedLinks(block).map((target): Action => {
    return {
      line,
      title: strings.refresh(posix.basename(target)),
      operation: { kind: "refresh", block, target },
    };
  });
  return [...refreshes, ...on("askAnother", "branch"), ...(stage === "unsent" ? [] : on("rewind"))];
}

/** Each stands above its own note, since one row would run out of a narrow editor. */
function linksAt({ block, first }: Placed): Action[] {
  const subTask = asString(bodyOf(block).note.chat);
  const relatives = relativesIn(block);
  const lines = relatives.length > 0 ? layoutOf(block).lines : [];
  const lineOf = new Map(
    lines.flatMap((text, offset) =>
      Object.values(splitNotes(text).note).map((value) => [value, first + offset] as const),
    ),
  );
  return [
    ...(subTask ? [link(first, strings.openSubTask, "open", subTask)] : []),
    ...relatives.flatMap(({ kind, path }) => {
      const line = lineOf.get(path) ?? first;
      return [
        link(
          line,
          strings[kind === "branch" ? "openBranch" : "openFrom"](posix.basename(path)),
          "open",
          path,
        ),
        ...(kind === "parent" || block.role === "summary"
          ? []
          : [link(line, strings.compare, "compare", path)]),
      ];
    }),
  ];
}

function link(line: number, title: string, kind: "open" | "compare", path: string): Action {
  return { line, title, operation: { kind, path } };
}

function onQueued(
  { lane, text }: Queued,
  name: QueuedName,
  position: number,
  line: number,
  state: RunState,
): Action[] {
  if (lane === "draft") return text === "" ? [] : at(line, "send");
  const change = (title: string, made: QueueChange): Action => ({
    line,
    title,
    operation: { kind: "queue", change: made },
  });
  return [
    ...(state === "idle" && position === 0 ? at(line, "runQueue") : []),
    ...(["steer", "later"] as const)
      .filter((other) => other !== lane)
      .map((other) => change(strings[other], { kind: "force", ...name, lane: other })),
    ...(position > 0 ? [change(strings.moveUp, { kind: "move", ...name, to: position - 1 })] : []),
    change(strings.drop, { kind: "drop", ...name }),
  ];
}
