import type { LiveChat } from "../../agent/live-chat.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { messageOf } from "../../common/failure.ts";
import { oneAtATime } from "../../common/one-at-a-time.ts";
import { assetsFolder, stateFolder, timeStampedName } from "../../storage/chat-folders.ts";
import { addToOpenSpan } from "../../storage/checkpoints/ledger.ts";
import { pruneCheckpoints } from "../../storage/checkpoints/prune.ts";
import { type Change, unsavedVersion, type Version } from "../../storage/checkpoints/versions.ts";
import { lockPath } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import type { ToolOutput } from "../../tools/tool.ts";
import type { RunContext } from "../run-context.ts";
import { type NoteFiles, noteOfNextResult } from "./audit-note.ts";
import { addToPending } from "./changes.ts";
import { closeSpan, isLeftOut, recoverSpan } from "./open-span.ts";
import { shownPath } from "./shown-path.ts";
import { strings } from "./strings.ts";
import { totals } from "./text-diff.ts";
import { type Call, type CallKind, Tracker } from "./tracker.ts";
import { fingerprints } from "./user-turns.ts";

const SLOW_MS = 1000;
/** The scan after a command waits for the next request to go out, and then runs while the model thinks. */
const SCAN_DELAY_MS = 30;

export type Recording = Pick<RunContext, "host" | "settings" | "chatPath" | "signal" | "emit">;

interface CommandStep {
  readonly live: LiveChat;
  readonly call: Call;
  readonly noteFiles: NoteFiles;
}

const running = new Set<Recorder>();

/** Puts on record all that this host's calls have changed up to now. */
export async function flushRecorders(): Promise<void> {
  await Promise.all([...running].map((recorder) => recorder.flush()));
}

/** Keeps one span of changes for each user turn of a run. No method fails: a fault becomes a warning. */
export class Recorder {
  private readonly state: string;
  private readonly roots: readonly string[];
  private readonly leftOut: readonly string[];
  private readonly tracker: Tracker;
  private readonly unwatch: (() => void) | undefined;
  /** The index of the user block whose span is open. */
  private turn: number | "none" | "ended" = "none";
  private changes: readonly Change[] = [];
  private steps: CommandStep[] = [];
  private readonly queue = oneAtATime();
  private scanTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly run: Recording,
    private readonly live: LiveChat,
  ) {
    const { chatPath, settings } = run;
    running.add(this);
    this.state = stateFolder(chatPath);
    this.leftOut = [chatPath, lockPath(chatPath), assetsFolder(chatPath, settings.assetsPath)];
    this.roots = [...new Set(run.host.roots().map(realPath))];
    this.tracker = new Tracker(
      this.roots,
      (entry) => addToOpenSpan(this.state, entry),
      (error) => this.warn(error),
    );
    this.unwatch = run.host.editorFiles?.watchWrites((path, moment) => {
      try {
        // At once, not in turn: the editor is about to write.
        if (!isChatPath(path)) this.tracker.editorWrites(path, moment);
      } catch (error) {
        this.warn(error);
      }
    });
  }

  /** `live` is the chat that makes the call, perhaps a sub-task's. Resolves to what marks the call's end. */
  async before(
    kind: CallKind,
    named: readonly string[],
    live: LiveChat,
  ): Promise<(output?: ToolOutput) => void> {
    const { emit, signal } = this.run;
    const slow = setTimeout(() => emit({ type: "status", message: strings.takingCheckpoint }), SLOW_MS);
    // The scan before a command finds what the one before it did, too.
    if (kind !== "tool") clearTimeout(this.scanTimer);
    const call = await this.inTurn(async () => {
      await this.openSpan();
      return this.tracker.begin(kind, named, signal);
    });
    clearTimeout(slow);
    if (call && kind !== "tool") this.steps.push({ live, call, noteFiles: noteOfNextResult(live.chat) });
    return (output) => call && this.after(call, output);
  }

  /** It waits for the end of a task, since a step does not wait for its scan, and an edit above the end is slow. */
  async completeNotes(live: LiveChat): Promise<void> {
    const steps = this.steps.filter((step) => step.live === live);
    this.steps = this.steps.filter((step) => step.live !== live);
    if (steps.some(({ call }) => call.ended && this.tracker.isOpen(call))) await this.flush();
    for (const { call, noteFiles } of steps) {
      const paths = [...call.changed].filter((path) => !isLeftOut(this.leftOut, path));
      const files = paths.map((path) => shownPath(this.roots, path)).sort();
      if (files.length === 0 || live.lossCause) continue;
      // The note is only a record, so a chat that was edited or cannot be written goes without.
      await live.change((chat) => noteFiles(chat, files)).catch(() => {});
    }
  }

  async flush(): Promise<void> {
    await this.inTurn(() => this.tracker.flush());
  }

  async end(): Promise<void> {
    await this.inTurn(async () => {
      await this.close();
      const changed = totals(this.changes);
      if (changed.files > 0) this.run.emit({ type: "changes", ...changed });
      pruneCheckpoints();
    });
    this.turn = "ended";
    running.delete(this);
    this.unwatch?.();
    clearTimeout(this.scanTimer);
  }

  private after(call: Call, { backgroundEnd, unsavedEdit }: Partial<ToolOutput> = {}): void {
    if (this.turn === "ended") return;
    if (backgroundEnd) {
      call.kind = "background";
      void backgroundEnd.then(() => this.after(call));
      return;
    }
    call.ended = Date.now();
    void this.inTurn(async () =>
      this.tracker.end(call, unsavedEdit && (await this.unsavedChange(unsavedEdit))),
    );
    if (!call.scans) return;
    clearTimeout(this.scanTimer);
    this.scanTimer = setTimeout(() => this.flush(), SCAN_DELAY_MS);
  }

  private async unsavedChange({
    path,
    before,
    after,
  }: NonNullable<ToolOutput["unsavedEdit"]>): Promise<Change | undefined> {
    const { editorFiles } = this.run.host;
    if (!editorFiles) return undefined;
    const versionOf = async (text: string): Promise<Version> =>
      unsavedVersion(path, await editorFiles.encode(path, text));
    return { path, before: await versionOf(before), after: await versionOf(after), unsaved: true };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T | undefined> {
    return this.queue(async () => (this.turn === "ended" ? undefined : work())).catch(
      (error: unknown) => void this.warn(error),
    );
  }

  private warn(error: unknown): void {
    this.run.emit({ type: "warning", message: strings.checkpointFailed(messageOf(error)) });
  }

  private async openSpan(): Promise<void> {
    const { chat } = this.live;
    const turn = chat.blocks.findLastIndex(({ role }) => role === "user");
    if (turn === this.turn) return;
    await (this.turn === "none" ? recoverSpan(this.state) : this.close());
    addToOpenSpan(this.state, {
      start: {
        id: timeStampedName(),
        began: Date.now(),
        turns: fingerprints(chat),
        roots: this.roots,
        leftOut: this.leftOut,
      },
    });
    this.turn = turn;
    this.tracker.restart();
  }

  private async close(): Promise<void> {
    if (this.turn === "none") return;
    await this.tracker.flush().catch((error: unknown) => this.warn(error));
    this.changes = addToPending(this.changes, closeSpan(this.state));
  }
}
