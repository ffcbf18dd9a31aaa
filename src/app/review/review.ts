import { existsSync } from "node:fs";
import { Failure } from "../../common/failure.ts";
import { foldersAbove } from "../../common/paths.ts";
import { stateFolder, timeStampedName } from "../../storage/chat-folders.ts";
import { type Ledger, openSpanPath, type RunChange, readLedger } from "../../storage/checkpoints/ledger.ts";
import { putObject } from "../../storage/checkpoints/objects.ts";
import {
  type Change,
  isFileChange,
  isSame,
  type Version,
  versionAt,
} from "../../storage/checkpoints/versions.ts";
import { isLocked } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { addToPending, isReviewable, pathsOf, rebase } from "./changes.ts";
import { type Outcome, reasonText } from "./describe.ts";
import { unsavedVersionAt } from "./editor-files.ts";
import { applyHunks, bytesOf, type Hunk, type Lines } from "./lines.ts";
import { type LockedChat, type ReviewHost, withLockedChat } from "./locked-chat.ts";
import { noticeEdit } from "./notice.ts";
import { shownPath } from "./shown-path.ts";
import { strings } from "./strings.ts";
import { textDiff } from "./text-diff.ts";
import { applyUndoably } from "./undo-stack.ts";
import { userTurns } from "./user-turns.ts";

/** A file that a chat has changed, from how it was when last kept to how it is now. */
export interface ChangedFile extends RunChange {
  readonly shown: string;
}

/** Whole files as `changedFiles` gave them, or one hunk of one, counted from 0. */
export interface Selection {
  readonly files: readonly ChangedFile[];
  readonly hunk?: number;
}

/** The changes that wait to be kept or undone. Those of a run that is still going are not among them. */
export async function changedFiles(host: ReviewHost, path: string): Promise<ChangedFile[]> {
  const chatPath = realPath(path);
  const state = stateFolder(chatPath);
  // Locking the chat closes the span that a crash left open.
  if (existsSync(openSpanPath(state)) && existsSync(chatPath) && !isLocked(chatPath))
    await withLockedChat(host, chatPath, async () => {});
  const ledger = readLedger(state);
  return (await currentChanges(host, ledger))
    .filter(isFileChange)
    .map((change) => ({ ...change, shown: shownPath(ledger.roots, change.path) }))
    .sort((a, b) => (a.shown < b.shown ? -1 : 1));
}

/** Where a change on disk can alter `changedFiles`. One that a stash or a checkout hides may come back. */
export function reviewedPaths(path: string): string[] {
  return readLedger(stateFolder(realPath(path))).pending.map((change) => change.path);
}

export function keep(host: ReviewHost, path: string, selection: Selection): Promise<void> {
  return withLockedChat(host, path, async (locked) => {
    const { chosen, others } = await splitChosen(locked, selection);
    const rest = chosen.flatMap((change) => {
      const part = splitHunks(change, selection.hunk);
      return part ? { ...change, before: withLines(change.before, applyHunks(part.old, [part.hunk])) } : [];
    });
    locked.writeLedger({ ...locked.ledger, pending: [...others, ...rest.filter(isReviewable)] });
  });
}

/** Tells the model, and can be taken back as a rewind can. Undoing a `mixed` file discards the user's edits. */
export function undo(host: ReviewHost, path: string, selection: Selection): Promise<Outcome> {
  return withLockedChat(host, path, async (locked) => {
    const { ledger, live } = locked;
    const { chosen, others } = await splitChosen(locked, selection);
    const unsaved = chosen.find(
      (change) => !change.unsaved && host.editor?.unsavedText(change.path) !== undefined,
    );
    if (unsaved)
      throw new Failure(strings.cannotUndo(locked.displayPath(unsaved.path), reasonText("unsaved")));
    let place = "";
    const changes = chosen.map((change): Change => {
      const part = splitHunks(change, selection.hunk);
      if (part) place = ` (only the change at line ${part.hunk.at + 1})`;
      const after = part ? withoutHunk(change, applyHunks(part.old, part.others)) : change.before;
      return { path: change.path, before: change.after, after, unsaved: change.unsaved };
    });
    const turn =
      userTurns(live.chat).findLastIndex(({ below }) => below.some(({ role }) => role !== "user")) + 1;
    const id = timeStampedName();
    return applyUndoably(locked, {
      history: chosen,
      changes,
      edit: (whole, made) => noticeEdit(whole, made, (file) => locked.displayPath(file) + place),
      timeline: (made) => ({
        spans: [...ledger.spans, { id, turn, changes: made }],
        pending: [...others, ...addToPending(chosen, made)],
      }),
    });
  });
}

/** An edit of unsaved text is reviewed there until the file is saved. */
async function currentChanges(host: ReviewHost, { pending }: Ledger): Promise<RunChange[]> {
  const changes = pending.map(async (change): Promise<RunChange> => {
    const inEditor = change.unsaved ? await unsavedVersionAt(host, change.path) : undefined;
    return { ...rebase(change, inEditor ?? versionAt(change.path)), unsaved: inEditor && true };
  });
  return (await Promise.all(changes)).filter(isReviewable);
}

/** A folder goes with the last of its files. */
async function splitChosen(
  { host, ledger }: LockedChat,
  { files }: Selection,
): Promise<{ chosen: RunChange[]; others: RunChange[] }> {
  const all = new Map((await currentChanges(host, ledger)).map((change) => [change.path, change]));
  const stale = files.find((file) => !isAsSeen(file, all.get(file.path)));
  if (stale) throw new Failure(strings.fileChanged(stale.shown));
  const paths = pathsOf(files);
  const staying = [...all.values()].filter((change) => isFileChange(change) && !paths.has(change.path));
  const foldersOf = (some: readonly Change[]): Set<string> =>
    new Set(some.flatMap(({ path }) => foldersAbove(path)));
  const [emptied, needed] = [foldersOf(files), foldersOf(staying)];
  const goesAlong = ({ path }: Change): boolean =>
    staying.length === 0 || (emptied.has(path) && !needed.has(path));
  for (const change of all.values()) if (!isFileChange(change) && goesAlong(change)) paths.add(change.path);
  return {
    chosen: [...all.values()].filter(({ path }) => paths.has(path)),
    others: [...all.values()].filter(({ path }) => !paths.has(path)),
  };
}

/** The person may have gone on typing elsewhere in the file since they looked. */
function isAsSeen(seen: RunChange, now: RunChange | undefined): boolean {
  if (!now) return false;
  if (isSame(seen.before, now.before) && isSame(seen.after, now.after)) return true;
  const [old, fresh] = [seen, now].map((change) => {
    const text = textDiff(change);
    return JSON.stringify(text?.hunks.map(({ from, to, insert }) => [text.old.slice(from, to), insert]));
  });
  return !now.mixed && old !== undefined && old === fresh;
}

/** Undefined when the whole change is meant, as it is for the one hunk of a file that was made or deleted. */
function splitHunks(
  change: Change,
  index: number | undefined,
): { old: Lines; hunk: Hunk; others: Hunk[] } | undefined {
  if (index === undefined || !isFileChange(change)) return undefined;
  const text = textDiff(change);
  const hunk = text?.hunks[index];
  if (!text || !hunk) throw new Failure(strings.noSuchHunk(index + 1, text?.hunks.length ?? 0));
  const isEdit = change.before.kind === "file" && change.after.kind === "file";
  return isEdit ? { old: text.old, hunk, others: text.hunks.toSpliced(index, 1) } : undefined;
}

function withLines(version: Version, lines: Lines): Version {
  return version.kind === "file" ? { ...version, hash: putObject(bytesOf(lines)) } : version;
}

/** The mode stays as it is, while only `before` can tell which hard links are to follow. */
function withoutHunk({ before, after }: Change, lines: Lines): Version {
  return withLines(
    before.kind === "file" && "mode" in after ? { ...before, mode: after.mode } : after,
    lines,
  );
}
