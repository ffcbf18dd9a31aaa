import { basename, dirname, join, relative, sep } from "node:path";
import type { LiveChat } from "../../agent/live-chat.ts";
import { messageOf } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { assetsFolder, stateFolder, timeStampedName } from "../../storage/chat-folders.ts";
import { addToOpenSpan } from "../../storage/checkpoints/ledger.ts";
import { pruneCheckpoints } from "../../storage/checkpoints/prune.ts";
import { type Checkpoint, takeCheckpoint } from "../../storage/checkpoints/scan.ts";
import { versionIn } from "../../storage/checkpoints/snapshot.ts";
import { type Change, skipped, statsAt, versionAt } from "../../storage/checkpoints/versions.ts";
import { lockPath } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Situation } from "../situation.ts";
import { Activity } from "./activity.ts";
import { closeSpan } from "./close-span.ts";
import { tally, withChanges } from "./pending.ts";
import { strings } from "./strings.ts";
import { fingerprints } from "./user-turns.ts";

const SLOW_MS = 1000;

export type Recording = Pick<Situation, "host" | "settings" | "chatPath" | "signal" | "emit"> & {
  readonly live: LiveChat;
};

/** What a call may change: the paths that it names and, for a command or a foreign tool, any other. */
interface Reach {
  readonly named: readonly string[];
  readonly anywhere: boolean;
}

interface OpenSpan {
  /** The index of its user block. */
  readonly turn: number;
  readonly began: number;
  /** When each path was as its saved version is. */
  readonly saved: Map<string, number>;
  /** The paths that somebody else edited between two calls. */
  readonly mixed: Set<string>;
  /** Null once taking it has failed. */
  checkpoint?: (Checkpoint & { readonly taken: number }) | null;
}

/** A file tool costs a copy of its own file. Only a call that may write anywhere costs a look at the roots. */
export class Recorder {
  private readonly state: string;
  private readonly roots: readonly string[];
  private readonly activity = new Activity();
  private span: OpenSpan | undefined;
  private changes: readonly Change[] = [];
  private working: Promise<void> = Promise.resolve();

  constructor(private readonly run: Recording) {
    this.state = stateFolder(run.chatPath);
    this.roots = [...new Set(run.host.roots().map(realPath))];
  }

  /** Resolves to what marks the end of the call. */
  async before({ named, anywhere }: Reach): Promise<() => void> {
    await this.inTurn(async () => {
      const span = await this.currentSpan();
      for (const path of named.flatMap(placesOf)) {
        this.save(span, path);
        if (this.activity.isEditedByOthers(path, span.saved.get(path) ?? Infinity)) span.mixed.add(path);
      }
      // A folder moves with links in it that no effect names.
      if (anywhere || named.some((path) => statsAt(path)?.isDirectory())) await this.saveRoots(span);
    });
    return this.activity.begin();
  }

  end(): Promise<void> {
    return this.inTurn(async () => {
      await this.close();
      const changed = tally(this.changes);
      if (changed.files > 0) this.run.emit({ type: "changes", ...changed });
      pruneCheckpoints();
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.working = this.working.then(work).catch((error: unknown) => {
      if ((error as Error).name !== "AbortError") this.warn(error);
    });
    return this.working;
  }

  private warn(error: unknown): void {
    this.run.emit({ type: "warning", message: strings.checkpointFailed(messageOf(error)) });
  }

  private async currentSpan(): Promise<OpenSpan> {
    const { chatPath, settings, live } = this.run;
    const turn = live.chat.blocks.findLastIndex(({ role }) => role === "user");
    if (this.span?.turn === turn) return this.span;
    await this.close();
    const leftOut = [chatPath, lockPath(chatPath), assetsFolder(chatPath, settings.assetsPath)];
    const start = { id: timeStampedName(), turns: fingerprints(live.chat), roots: this.roots, leftOut };
    addToOpenSpan(this.state, { start });
    this.span = { turn, began: Date.now(), saved: new Map(), mixed: new Set() };
    return this.span;
  }

  /** With no span of its own, it closes the one that a crash left. */
  private async close(): Promise<void> {
    const { span } = this;
    this.span = undefined;
    const isMixed =
      span && ((path: string) => span.mixed.has(path) || this.activity.isEditedByOthers(path, span.began));
    const changes = await closeSpan(this.state, { isMixed, warn: (error) => this.warn(error) });
    if (span) this.changes = withChanges(this.changes, changes);
  }

  private save(span: OpenSpan, path: string): void {
    const covers = (root: string): boolean =>
      isInside(root, path) && !relative(root, path).split(sep).includes(".git");
    if (span.saved.has(path) || !this.roots.some(covers)) return;
    const scanned = span.checkpoint ? versionIn(span.checkpoint.snapshot, path) : undefined;
    span.saved.set(path, scanned && span.checkpoint ? span.checkpoint.taken : Date.now() + 1);
    const before =
      this.run.host.editor?.unsavedText(path) !== undefined
        ? skipped("buffer")
        : (scanned ?? versionAt(path));
    addToOpenSpan(this.state, { path, before });
    if (before.kind === "absent") this.save(span, dirname(path));
  }

  private async saveRoots(span: OpenSpan): Promise<void> {
    if (span.checkpoint !== undefined) return;
    const { emit, signal } = this.run;
    const slow = setTimeout(() => emit({ type: "status", message: strings.takingCheckpoint }), SLOW_MS);
    span.checkpoint = null;
    try {
      span.checkpoint = { ...(await takeCheckpoint(this.roots, { signal })), taken: Date.now() };
    } finally {
      clearTimeout(slow);
      if (span.checkpoint || !signal.aborted)
        addToOpenSpan(this.state, { checkpoint: span.checkpoint?.hash ?? null });
    }
  }
}

/** A write goes through a link, while a move or a deletion takes the link itself. */
function placesOf(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}
