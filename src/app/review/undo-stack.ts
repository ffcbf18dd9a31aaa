import { join } from "node:path";
import { applyEdit, type Edit, editBetween } from "../../chat/edit.ts";
import { type Chat, parseChat } from "../../chat/parse.ts";
import { Failure } from "../../common/failure.ts";
import { sha256 } from "../../common/hash.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import type { RunChange, Timeline, Undo } from "../../storage/checkpoints/ledger.ts";
import { getObject, putObject, unlessGone } from "../../storage/checkpoints/objects.ts";
import { readable } from "../../storage/checkpoints/raw-names.ts";
import { applyChanges } from "../../storage/checkpoints/restore.ts";
import type { Change, Version } from "../../storage/checkpoints/versions.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { rescueText } from "../../storage/rescue.ts";
import { addToPending, pathsOf } from "./changes.ts";
import { type Decide, describeFiles, type Outcome } from "./describe.ts";
import { replaceUnsaved } from "./editor-files.ts";
import { type LockedChat, type ReviewHost, withLockedChat } from "./locked-chat.ts";
import { planFiles } from "./plan.ts";
import { strings } from "./strings.ts";
import { renumberSpans } from "./user-turns.ts";

/** A rewind, or the undoing of changes in review. `made` are the `changes` that could be written. */
interface Revision {
  /** The changes of runs that it takes back. */
  readonly history: readonly RunChange[];
  readonly changes: readonly Change[];
  edit(whole: Chat, made: readonly Change[]): Edit | undefined;
  timeline(made: readonly Change[]): Partial<Timeline>;
}

/** Changes files, chat and ledger. The way back is on disk first, so a crash halfway loses nothing. */
export async function applyUndoably(locked: LockedChat, revision: Revision): Promise<Outcome> {
  const { changes, edit, timeline } = revision;
  const { ledger, live, text } = locked;
  const { turns, spans, pending } = ledger;
  const record = (made: readonly Change[], before: string, after: string, next?: Partial<Timeline>): void => {
    const undo: Undo = {
      changes: made,
      chat: { before: putObject(before), after: putObject(after) },
      timeline: putObject(JSON.stringify({ turns, spans, pending })),
      lastSpan: (next?.spans ?? spans).at(-1)?.id,
    };
    locked.writeLedger({ ...ledger, ...next, undos: [...ledger.undos, undo] });
  };
  // Planned once before anything is touched, since it may refuse.
  const planned = edit(parseChat(text()), changes);
  const movedIn = copyToRecovered(onlyCopies(revision));
  record(changes, text(), planned ? applyEdit(text(), planned) : text());
  const outcome = await writeFiles(locked, changes);
  let before = text();
  await live.changeQueue((whole) => {
    before = text();
    return edit(whole, outcome.made);
  });
  record(outcome.made, before, text(), timeline(outcome.made));
  return { ...outcome, movedIn };
}

/** Takes back the latest rewind, or the latest undoing of a change in review. */
export function undoRewind(host: ReviewHost, path: string, decide: Decide): Promise<Outcome | undefined> {
  return withLockedChat(host, path, async (locked) => {
    const { ledger, live, text, displayPath } = locked;
    const undo = ledger.undos.at(-1);
    if (!undo) throw new Failure(strings.nothingToUndo);
    const earlierText = getObject(undo.chat.before).toString();
    const earlier: Timeline = JSON.parse(getObject(undo.timeline).toString());
    const isEdited = (): boolean => ![undo.chat.before, undo.chat.after].includes(sha256(text()));
    const plan = await planFiles(undo.changes, host);
    const answer = await decide({
      title: strings.undoRewind,
      ...describeFiles(plan, displayPath),
      // An undo cannot be undone, so it never overwrites.
      overwritable: false,
      // Even one with nothing left to do must be taken, or it would bar the way to those before it.
      chat: isEdited() ? strings.chatIsReplaced : strings.chatComesBack,
      caveats: [],
    });
    if (answer === "stop") return undefined;
    let rescued: string | undefined;
    await live.changeQueue(() => {
      rescued = isEdited() ? rescueText(text()) : undefined;
      if (isEdited() && !rescued) throw new Failure(strings.noRoom);
      return editBetween(text(), earlierText);
    });
    const outcome = await writeFiles(locked, plan.steps);
    const [tried, made] = [
      pathsOf([...plan.steps, ...plan.conflicts, ...plan.obstacles]),
      pathsOf(outcome.made),
    ];
    // The undo is the only record of these, and they may be the user's own work.
    const left = undo.changes.filter(({ path }) => tried.has(path) && !made.has(path));
    const setAside = copyToRecovered(left.map(({ path, before }) => [path, before]));
    const { spans } = renumberSpans(ledger, earlier.turns);
    const since = spans.slice(spans.findIndex(({ id }) => id === undo.lastSpan) + 1);
    const laterChanges = since.flatMap(({ changes }) => changes);
    locked.writeLedger({
      ...ledger,
      turns: earlier.turns,
      spans: [...earlier.spans, ...since],
      pending: addToPending(earlier.pending, laterChanges),
      undos: ledger.undos.slice(0, -1),
    });
    return { ...outcome, rescued, setAside };
  });
}

async function writeFiles({ host, displayPath }: LockedChat, changes: readonly Change[]): Promise<Outcome> {
  const faults = applyChanges(changes.filter(({ unsaved }) => !unsaved));
  for (const change of changes)
    if (change.unsaved && !(await replaceUnsaved(host, change)))
      faults.set(change.path, strings.editorChanged);
  return {
    made: changes.filter(({ path }) => !faults.has(path)),
    faults: [...faults].map(([path, message]) => ({ shown: displayPath(path), message })),
  };
}

/** What was moved in, and would lie nowhere in the roots afterwards. Checkpoints would keep it only for a time. */
function onlyCopies({ history, changes }: Revision): [path: string, Version][] {
  const paths = pathsOf(changes);
  const restored = new Set(changes.flatMap(({ after }) => (after.kind === "file" ? after.hash : [])));
  return history.flatMap(({ path, movedIn }) =>
    movedIn?.kind === "file" && paths.has(path) && !restored.has(movedIn.hash) ? [[path, movedIn]] : [],
  );
}

/** Nothing there is ever pruned. Returns the folder, unless there was no file to copy. */
function copyToRecovered(versions: readonly (readonly [path: string, Version])[]): string | undefined {
  const folder = join(dataFolder(), "recovered", timeStampedName());
  let hasCopied = false;
  for (const [path, version] of versions) {
    const bytes = version.kind === "file" && unlessGone(() => getObject(version.hash));
    if (!bytes) continue;
    writePrivateFile(join(folder, readable(path).replace(":", "")), bytes);
    hasCopied = true;
  }
  return hasCopied ? folder : undefined;
}
