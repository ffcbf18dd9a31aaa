import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Edit } from "../../chat/edit.ts";
import { type Block, blockStart, type Chat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { Failure } from "../../common/failure.ts";
import type { Span, Timeline } from "../../storage/checkpoints/ledger.ts";
import type { Change } from "../../storage/checkpoints/versions.ts";
import { addToPending, pathsOf } from "./changes.ts";
import { type Decide, describeFiles, type Outcome } from "./describe.ts";
import { switchWarnings } from "./heads.ts";
import { onlyReads } from "./lazy-checkpoints.ts";
import { type ReviewHost, withLockedChat } from "./locked-chat.ts";
import { noticeEdit } from "./notice.ts";
import { planFiles } from "./plan.ts";
import { strings } from "./strings.ts";
import { applyUndoably } from "./undo-stack.ts";
import { type UserTurn, userTurns } from "./user-turns.ts";

type Scope = "both" | "files" | "chat";

/** Puts files and chat back to just before a user turn ran. Undefined if `decide` says to stop. */
export function rewind(
  host: ReviewHost,
  path: string,
  { turn, scope }: { readonly turn: number; readonly scope: Scope },
  decide: Decide,
): Promise<Outcome | undefined> {
  return withLockedChat(host, path, async (locked) => {
    const { ledger, live, displayPath } = locked;
    const turns = userTurns(live.chat);
    const message = turns[turn - 1]?.message;
    if (!message) throw new Failure(strings.noSuchTurn(turn, turns.length));
    const spans = scope === "chat" ? [] : ledger.spans.filter((span) => span.turn >= turn);
    const history = spans.flatMap(({ changes }) => changes);
    const plan = await planFiles(history, host);
    const later = turns.length - turn;
    const cuts = scope !== "files" && (later > 0 || turns[turn - 1]?.below.some((block) => !isBlank(block)));
    const answer = await decide({
      title: strings.rewindTo(turn, readProse(message).split("\n", 1)[0]?.slice(0, 60) ?? ""),
      ...describeFiles(plan, displayPath),
      chat: cuts ? strings.chatIsCut(later) : undefined,
      caveats:
        scope === "chat"
          ? [strings.filesStay]
          : [...switchWarnings(spans, ledger.roots), ...caveats(turns, turn, ledger.spans)],
    });
    if (answer === "stop") return undefined;
    const changes = [...plan.steps, ...(answer === "overwrite" ? plan.conflicts : [])];
    if (changes.length === 0 && !cuts) return { made: [], faults: [] };
    // What the user may still clear out of the way stays on record, for a second try.
    const blocked = plan.obstacles.filter(({ why }) => why === "unsaved" || why === "buffer");
    const tried = pathsOf([...plan.steps, ...plan.conflicts, ...blocked]);
    return applyUndoably(locked, {
      history,
      changes,
      edit: (whole, made) =>
        scope === "files" ? noticeEdit(whole, made, displayPath) : cutBelow(whole, turn, message),
      timeline: (made) => (scope === "chat" ? {} : rewound(ledger, turn, made, tried)),
    });
  });
}

function cutBelow(whole: Chat, turn: number, seen: Block): Edit {
  const { active } = splitQueue(whole);
  const message = userTurns(whole)[turn - 1]?.message;
  if (!message || readProse(message) !== readProse(seen)) throw new Failure(strings.chatChanged);
  return { from: blockStart(active, active.blocks.indexOf(message) + 1), to: active.length, insert: "" };
}

/** The spans from `turn` on keep only the changes of the paths that were `tried` in vain. */
function rewound(
  { spans, pending }: Timeline,
  turn: number,
  made: readonly Change[],
  tried: ReadonlySet<string>,
): Partial<Timeline> {
  const done = pathsOf(made);
  const isLeft = ({ path }: Change): boolean => tried.has(path) && !done.has(path);
  const kept = spans.map((span) =>
    span.turn < turn
      ? span
      : { ...span, flaw: undefined, heads: undefined, changes: span.changes.filter(isLeft) },
  );
  const wasChanged = pathsOf(spans.flatMap(({ changes }) => changes));
  const stillChanged = pathsOf(kept.flatMap(({ changes }) => changes));
  const waiting = pathsOf(pending);
  const reverted = made.filter(({ path }) => waiting.has(path));
  return {
    spans: kept,
    pending: addToPending(pending, reverted).filter(
      ({ path }) => stillChanged.has(path) || !wasChanged.has(path),
    ),
  };
}

function caveats(turns: readonly UserTurn[], first: number, spans: readonly Span[]): string[] {
  if (spans.length === 0) return [strings.noCheckpoints];
  const flaws = turns.map(({ below }, index): Span["flaw"][] => {
    if (index + 1 < first) return [];
    const own = spans.filter(({ turn }) => turn === index + 1);
    return own.length === 0 && below.some(mayHaveWritten) ? ["failed"] : own.map(({ flaw }) => flaw);
  });
  const told = (flaw: Span["flaw"], text: (turns: string) => string): string[] => {
    const numbers = flaws.flatMap((own, index) => (own.includes(flaw) ? index + 1 : []));
    return numbers.length > 0 ? [text(numbers.join(", "))] : [];
  };
  return [
    ...told("failed", strings.turnsUncovered),
    ...told("crashed", strings.turnsCrashed),
    strings.neverCovered,
  ];
}

function mayHaveWritten(block: Block): boolean {
  const { ms, rule } = bodyOf(block).note;
  return block.role === "tool_execute" && ms !== undefined && typeof rule === "string" && !onlyReads(rule);
}
