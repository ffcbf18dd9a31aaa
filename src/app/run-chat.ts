import { ContextWindow } from "../agent/context-window.ts";
import type { RunOutcome } from "../agent/events.ts";
import { LiveChat } from "../agent/live-chat.ts";
import { runSteps } from "../agent/loop.ts";
import { recover } from "../agent/recover.ts";
import { rescue } from "../agent/rescue.ts";
import { nextStep } from "../chat/next-step.ts";
import { sentMessages } from "../chat/queue.ts";
import { admitEdit } from "../chat/queue-edits.ts";
import { Failure } from "../common/failure.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { stateFolder } from "../storage/chat-folders.ts";
import { recordChatRoots } from "../storage/chat-roots.ts";
import { claimUpkeep, recordStateOwner } from "../storage/chat-state.ts";
import { abandonedCommandRecords } from "../storage/command-records.ts";
import { readChatTextOrEmpty } from "../storage/disk-file.ts";
import { Journal } from "../storage/journal.ts";
import { realPath } from "../storage/real-path.ts";
import { addInput } from "./add-input.ts";
import { type LockHolder, type LockHolders, takeLock } from "./lock-holders.ts";
import { lazyCheckpoints } from "./review/lazy-checkpoints.ts";
import { type EngineContext, loadRunContext, type RunContext } from "./run-context.ts";
import { wireDependencies } from "./run-dependencies.ts";
import type { RunOptions } from "./run-options.ts";
import { strings } from "./strings.ts";

/** One run, from taking the lock to the last save. */
export async function runChat(
  engine: EngineContext,
  holders: LockHolders,
  file: ChatFile,
  given: RunOptions,
): Promise<RunOutcome> {
  const chatPath = realPath(file.path);
  if (given.takeOver) {
    await (await import("./take-over.ts")).displaceHolder(chatPath, given.signal);
    if (given.signal.aborted) return "cancelled";
  }
  for (let held = holders.get(chatPath); held && !held.live; held = holders.get(chatPath)) await held.ended;
  const displaced = new AbortController();
  const options = { ...given, signal: AbortSignal.any([given.signal, displaced.signal]) };
  let journal: Journal | undefined;
  let holdsLock = true;
  const holder = takeLock(holders, chatPath, (how) => {
    if (!displaced.signal.aborted) given.onEvent({ type: "warning", message: strings.takenOver });
    displaced.abort();
    if (how === "asked") return;
    // With the lock, the file and the journal have passed to the new holder.
    holdsLock = false;
    journal?.close("keep");
  });
  let isSaved = false;
  try {
    journal = new Journal(stateFolder(chatPath));
    const live = new LiveChat(
      writableWhile(() => holdsLock, file),
      journal,
    );
    holder.live = live;
    try {
      return await runLocked(engine, chatPath, { live, journal, holder }, options);
    } catch (error) {
      if (options.signal.aborted) return "cancelled";
      throw error;
    } finally {
      holder.live = undefined;
      live.unwatchTyping();
      await live.settled();
      if (holdsLock) await live.save();
      isSaved = live.lossCause !== "failure";
      // While the lock is held, so that it spares this chat.
      if (!options.signal.aborted && claimUpkeep()) await (await import("./history/upkeep.ts")).upkeep();
    }
  } finally {
    journal?.close(isSaved ? "discard" : "keep");
    file.close();
    recordStateOwner(chatPath);
    holder.release();
  }
}

function writableWhile(holdsLock: () => boolean, file: ChatFile): ChatFile {
  return {
    ...file,
    get writesThrough(): boolean | undefined {
      return file.writesThrough;
    },
    apply: (edit) => (holdsLock() ? file.apply(edit) : Promise.reject(new Failure(strings.takenOver))),
    save: async () => (holdsLock() ? file.save() : undefined),
  };
}

async function runLocked(
  engine: EngineContext,
  chatPath: string,
  { live, journal, holder }: { live: LiveChat; journal: Journal; holder: LockHolder },
  options: RunOptions,
): Promise<RunOutcome> {
  const { signal, onEvent: emit, resume = false, compact, parent } = options;
  await recover({ live, signal, emit }, journal.leftovers);
  for (const record of abandonedCommandRecords()) {
    const { reviewAbandoned } = await import("../tools/sandbox/abandoned.ts");
    for (const message of await reviewAbandoned(record)) emit({ type: "warning", message });
  }
  live.journalUnsaved(() => readChatTextOrEmpty(chatPath));
  await addInput(live, chatPath, options);
  // So that the terminal can go on with the chat. It trusts whatever folders it runs in.
  if (engine.host.trusted()) recordChatRoots(chatPath, engine.host.roots());
  live.runAhead((text) => emit(rescue(text)));
  live.watchTyping();
  const queued = (): number => sentMessages(live.queue).length;
  const paused = queued();
  if (!compact && paused === 0 && nextStep(live.chat, resume).kind === "idle") return "idle";
  const checkpoints = lazyCheckpoints(live, () => context, parent?.checkpoints);
  const context: RunContext = await loadRunContext(engine, chatPath, live.chat, {
    ...options,
    checkpoints,
    dry: false,
  });
  const { guards } = context;
  const run = {
    ...(await wireDependencies(context)),
    live,
    journal,
    guards,
    signal,
    emit,
    beforeCall: checkpoints.before,
    completeNotes: checkpoints.completeNotes,
    parentInbox: parent?.inbox,
  };
  live.autoSave = context.settings.autoSaveAfterStreaming;
  live.saveSoon();
  if (compact) {
    const { compactAll } = await import("../agent/compaction.ts");
    const compacted = await compactAll(run, new ContextWindow(run), compact.focus);
    await live.settled();
    // A message that was sent meanwhile is answered. A queue that was paused before stays so.
    if (queued() <= paused) return compacted ? "done" : "idle";
  }
  let outcome: RunOutcome | undefined;
  try {
    do {
      outcome = await runSteps(run, resume && outcome === undefined);
      // A message may have come just as the run was ending.
      await live.settled();
      if (outcome !== "done") return outcome;
    } while (queued() > 0);
    // No step may follow: a draft now takes the place of the empty block that ends a chat, and is not sent.
    holder.live = undefined;
    await live.changeQueue((chat) => admitEdit(chat, ({ lane }) => lane === "draft"));
    return "done";
  } finally {
    holder.live = undefined;
    // One more edit would cost a person their redo.
    if (outcome !== "edited") await checkpoints.completeNotes();
    await checkpoints.end();
  }
}
