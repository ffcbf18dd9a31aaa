import * as vscode from "vscode";
import { type Decide, isIdle, proposalText } from "../../../app/review/describe.ts";
import { bytesOf } from "../../../app/review/lines.ts";
import { type ChangedFile, changedFiles } from "../../../app/review/review.ts";
import { rewind as rewindChat } from "../../../app/review/rewind.ts";
import { strings as shared } from "../../../app/review/strings.ts";
import { textDiff } from "../../../app/review/text-diff.ts";
import { undoRewind as undoLast } from "../../../app/review/undo-stack.ts";
import { userTurns } from "../../../app/review/user-turns.ts";
import { readProse } from "../../../chat/body.ts";
import { parseChat } from "../../../chat/parse.ts";
import { Failure } from "../../../common/failure.ts";
import { realPath } from "../../../storage/real-path.ts";
import { chatTextAt } from "../buffer/chat-at.ts";
import { activeChat, requireChat } from "../chat-documents.ts";
import { centreEnd } from "../follow.ts";
import { chatInSight } from "../panel/presence.ts";
import { pick } from "../person.ts";
import { showReadOnly } from "../read-only-documents.ts";
import type { Session } from "../session.ts";
import { activeDiff, openDiff } from "./diff-view.ts";
import { pickChange } from "./picker.ts";
import { strings } from "./strings.ts";
import { applyVerdict, refreshViews, tellOutcome, type Verdict } from "./verdicts.ts";

const MOST_LISTED = 12;

/** Whatever is left out is asked for, or taken from what is in view. `turn` counts user turns from 1. */
interface Target {
  readonly path?: string;
  readonly turn?: number;
}

export async function rewind({ host }: Session, target: Target = {}): Promise<void> {
  const path = await chatOf(target);
  const turn = target.turn ?? (await pickTurn(path));
  if (turn === undefined) return;
  const scope = await pick(strings.whatToRewind, ["both", "files", "chat"] as const, (choice) => ({
    label: strings[choice],
    detail: choice === "files" ? strings.filesDetail : undefined,
  }));
  const outcome = scope && (await rewindChat(host, path, { turn, scope }, asking(strings.rewind)));
  if (outcome) tellOutcome(outcome, path);
  await refreshViews(host, path);
  if (outcome && scope !== "files") centreEnd(path);
}

export async function undoRewind({ host }: Session, target: Target = {}): Promise<void> {
  const path = await chatOf(target);
  const outcome = await undoLast(host, path, asking(strings.undo));
  if (outcome) tellOutcome(outcome);
  await refreshViews(host, path);
}

export async function reviewChanges({ host }: Session, target: Target = {}): Promise<string | undefined> {
  const path = await chatOf(target);
  let files = await changedFiles(host, path);
  if (files.length === 0) return shared.nothingToReview;
  for (; files.length > 0; files = await changedFiles(host, path)) {
    const picked = await pickChange(files);
    if (!picked) break;
    if ("open" in picked) return void (await openDiff(path, picked.open));
    await applyVerdict(host, path, picked.verdict, picked);
  }
  return undefined;
}

export const keepFile = (session: Session): Promise<void> => applyInDiff(session, "keep", "file");
export const undoFile = (session: Session): Promise<void> => applyInDiff(session, "undo", "file");
export const keepHunk = (session: Session): Promise<void> => applyInDiff(session, "keep", "hunk");
export const undoHunk = (session: Session): Promise<void> => applyInDiff(session, "undo", "hunk");

async function applyInDiff({ host }: Session, verdict: Verdict, part: "file" | "hunk"): Promise<void> {
  const shown = activeDiff();
  if (!shown) throw new Failure(strings.noDiff);
  const { chatPath, path } = shown;
  const file = (await changedFiles(host, chatPath)).find((each) => each.path === path);
  if (!file) return refreshViews(host, chatPath);
  if (!file.unsaved && host.editor?.unsavedText(path) !== undefined) throw new Failure(strings.saveFirst);
  const hunk = part === "hunk" ? await chooseHunk(file) : "all";
  if (hunk !== undefined)
    await applyVerdict(host, chatPath, verdict, { files: [file], hunk: hunk === "all" ? undefined : hunk });
}

/** The one at the caret, else the one that the person picks. */
async function chooseHunk(file: ChangedFile): Promise<number | "all" | undefined> {
  const { old = [], hunks = [] } = textDiff(file) ?? {};
  if (hunks.length < 2) return "all";
  const editor = vscode.window.activeTextEditor;
  const line = editor?.document.uri.scheme === "file" ? editor.selection.active.line : -1;
  const hunk =
    hunks.find(({ at, insert }) => line >= at && line < at + Math.max(insert.length, 1)) ??
    (await pick(strings.whichChange, hunks, ({ from, at, insert }) => ({
      label: strings.atLine(at + 1),
      detail: `${insert[0] ? "+" : "−"} ${bytesOf([insert[0] ?? old[from] ?? ""])
        .toString()
        .trim()}`,
    })));
  return hunk && hunks.indexOf(hunk);
}

async function chatOf({ path }: Target): Promise<string> {
  const inView = activeChat()?.fileName ?? activeDiff()?.chatPath ?? chatInSight();
  return realPath(path ?? (inView || (await requireChat()).fileName));
}

async function pickTurn(path: string): Promise<number | undefined> {
  const turns = userTurns(parseChat(chatTextAt(path))).map(({ message }, index) => ({
    turn: index + 1,
    label: `${index + 1}. ${readProse(message).slice(0, 200).split("\n", 1)[0]}`,
  }));
  return (await pick(strings.whichTurn, turns.toReversed(), (choice) => choice))?.turn;
}

function asking(go: string): Decide {
  return async (proposal) => {
    const buttons = isIdle(proposal) ? [] : [go, ...(proposal.overwritable ? [strings.overwrite] : [])];
    const [detail, whole] = [proposalText(proposal, MOST_LISTED), proposalText(proposal)];
    const more = detail === whole ? [] : [strings.showAll];
    let answer = await vscode.window.showWarningMessage(
      proposal.title,
      { modal: true, detail },
      ...buttons,
      ...more,
    );
    if (answer === strings.showAll) {
      await showReadOnly(`${go}.txt`, whole);
      answer = await vscode.window.showQuickPick(buttons, { title: proposal.title, ignoreFocusOut: true });
    }
    return answer === undefined ? "stop" : answer === go ? "go" : "overwrite";
  };
}
