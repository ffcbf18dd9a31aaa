import { basename, dirname, join, relative, sep } from "node:path";
import { foldersAbove, isInside } from "../../common/paths.ts";
import type { OpenSpanEntry, RunChange } from "../../storage/checkpoints/ledger.ts";
import { takeCheckpoint } from "../../storage/checkpoints/scan.ts";
import {
  type Checkpoint,
  changesBetween,
  correctedChanges,
  versionsOf,
} from "../../storage/checkpoints/snapshot.ts";
import {
  type Change,
  isFileChange,
  isSame,
  type Version,
  versionAt,
} from "../../storage/checkpoints/versions.ts";
import { realPath } from "../../storage/real-path.ts";
import { statsAt } from "../../storage/stats.ts";
import { gitIndex } from "../../tools/sandbox/git-index.ts";
import { isWrittenOutside, movedInVersion, type Period } from "./file-times.ts";
import { checkoutsOf, headsOf } from "./heads.ts";

/** A file tool writes what it names. The others may write anywhere, and a bridged one through the editor. */
export type CallKind = "tool" | "command" | "background" | "bridged";

export interface Call extends Period {
  kind: CallKind;
  readonly named: ReadonlySet<string>;
  /** Only a scan of the roots finds all that it did. */
  readonly scans: boolean;
  /** The files that a command was seen to change. */
  readonly changed: Set<string>;
}

/**
 * Tells a run's changes from anyone else's. It looks at what a call can reach just before and after it, and
 * at a file just before and after the editor writes it. A difference is the run's only if a call may have made it.
 */
export class Tracker {
  /** Those whose changes are not all on record yet. */
  private readonly calls = new Set<Call>();
  /** What was last seen of each path that the checkpoint lacks, or has an older version of. */
  private readonly known = new Map<string, Version>();
  /** Paths at which a write of the editor's cannot be told from those of the calls. */
  private readonly editorWrote = new Set<string>();
  /** Null once taking one has failed. */
  private checkpoint: Checkpoint | null | undefined;
  private checkpointVersion: (path: string) => Version | undefined = () => undefined;
  private scanBegan = 0;
  /** The checkouts whose head this span has on record. */
  private readonly checkouts = new Set<string>();

  constructor(
    private readonly roots: readonly string[],
    private readonly log: (entry: OpenSpanEntry) => void,
    private readonly warn: (error: unknown) => void,
  ) {}

  async begin(kind: CallKind, paths: readonly string[], signal: AbortSignal): Promise<Call> {
    // A folder moves with links in it that no effect names.
    const scans = kind !== "tool" || paths.some((path) => statsAt(path)?.isDirectory());
    if (scans) await this.scan(signal);
    const named = new Set(paths.flatMap(withLinkTarget).filter((path) => this.covers(path)));
    for (const path of named) if (!statsAt(path) && this.covers(dirname(path))) named.add(dirname(path));
    const earlier = this.compare(named);
    if (earlier.length > 0) this.record(earlier);
    const call = { kind, named, scans, changed: new Set<string>(), began: Date.now() };
    this.calls.add(call);
    this.logStart(call);
    return call;
  }

  /** `unsavedEdit` is what it did in place of writing that file. */
  end(call: Call, unsavedEdit?: Change): void {
    if (unsavedEdit) this.known.set(unsavedEdit.path, versionAt(unsavedEdit.path));
    if (!call.scans) {
      const changes = this.compare(call.named);
      this.calls.delete(call);
      this.record([...changes, ...(unsavedEdit ? [unsavedEdit] : [])]);
    }
    const ended = Math.max(...[...this.calls].map((each) => each.ended ?? Infinity));
    if (Number.isFinite(ended)) this.log({ ended });
  }

  /** Whether some of its changes may not be on record yet. */
  isOpen(call: Call): boolean {
    return this.calls.has(call);
  }

  /** Records what the calls have done up to now. */
  async flush(): Promise<void> {
    if ([...this.calls].some(({ scans }) => scans)) await this.scan();
  }

  /** A new span needs what a crash recovery compares with, and gives a failed scan another try. */
  restart(): void {
    if (this.checkpoint === null && this.calls.size === 0) this.checkpoint = undefined;
    this.checkouts.clear();
    for (const call of this.calls) this.logStart(call);
  }

  editorWrites(named: string, moment: "before" | "after"): void {
    const calls = [...this.calls];
    if (calls.length === 0 || calls.some(({ kind, ended }) => kind === "bridged" && !ended)) return;
    for (const path of new Set(withLinkTarget(named).filter((each) => this.covers(each)))) {
      if (moment === "before") {
        this.record(this.compare([path]));
        this.editorWrote.add(path);
      } else if (this.editorWrote.has(path)) {
        const [seen, written] = [this.known.get(path), versionAt(path)];
        this.known.set(path, written);
        // With both sides of the write seen, nothing is in doubt. What a folder holds was not seen.
        if (seen?.kind !== "folder" && written.kind !== "folder") this.editorWrote.delete(path);
      } else this.editorWrote.add(path);
    }
  }

  private logStart({ scans, named }: Call): void {
    if (scans && this.checkpoint !== undefined) this.log({ checkpoint: this.checkpoint?.hash ?? null });
    for (const path of named) this.log({ path, before: this.known.get(path) ?? versionAt(path) });
    const found = checkoutsOf([...this.roots, ...named], (scans && this.checkpoint?.snapshot) || {});
    const fresh = found.filter((top) => !this.checkouts.has(top));
    for (const top of fresh) this.checkouts.add(top);
    if (fresh.length > 0) this.log({ heads: headsOf(fresh) });
  }

  private async scan(signal?: AbortSignal): Promise<void> {
    const finished = [...this.calls].filter(({ ended, scans }) => ended && scans);
    const [since, began] = [this.checkpoint, Date.now()];
    if (since !== null) this.checkpoint = await this.nextCheckpoint(since, signal);
    // What a cancel leaves open, the end of the run records.
    if (since && this.checkpoint === since) return;
    const { snapshot } = this.checkpoint ?? {};
    const scanned = since && snapshot && this.calls.size > 0 ? changesBetween(since.snapshot, snapshot) : [];
    const found = correctedChanges(scanned, this.known);
    const changes = this.attribute(found);
    this.checkpointVersion = versionsOf(snapshot ?? {});
    for (const { path, after } of found) if (this.known.has(path)) this.known.set(path, after);
    for (const [path, version] of this.known) {
      const stored = this.checkpointVersion(path);
      if (stored ? isSame(stored, version) : version.kind === "skipped") this.known.delete(path);
    }
    this.scanBegan = began;
    for (const call of finished) this.calls.delete(call);
    this.record(changes);
  }

  /** A failure does not throw, since the paths that calls name are covered all the same. */
  private async nextCheckpoint(
    since?: Checkpoint,
    signal?: AbortSignal,
  ): Promise<Checkpoint | null | undefined> {
    try {
      return await takeCheckpoint(this.roots, { since, signal, indexOf: gitIndex });
    } catch (error) {
      if (signal?.aborted) return since;
      this.warn(error);
      this.log({ checkpoint: null });
      return null;
    }
  }

  /** Reads these paths, and returns what the calls have done to them since they were last seen. */
  private compare(paths: Iterable<string>): RunChange[] {
    const changes = [...paths].flatMap((path): Change[] => {
      const before = this.known.get(path) ?? (this.calls.size > 0 ? this.checkpointVersion(path) : undefined);
      const after = versionAt(path);
      this.known.set(path, after);
      return before && !isSame(before, after) ? [{ path, before, after }] : [];
    });
    return this.attribute(changes);
  }

  /** Those that a call may have made, each with how sure that is. */
  private attribute(changes: readonly Change[]): RunChange[] {
    return changes.flatMap((change): RunChange[] => {
      const places = [change.path, ...foldersAbove(change.path)];
      const names = ({ named, scans }: Call): boolean =>
        scans ? places.some((place) => named.has(place)) : named.has(change.path);
      const suspects = [...this.calls].filter((call) => call.kind !== "tool" || names(call));
      if (suspects.length === 0) return [];
      const mixed =
        places.some((place) => this.editorWrote.has(place)) ||
        isWrittenOutside(change.path, this.scanBegan, suspects);
      const during = duringOf(suspects);
      if (during === "command" && !mixed && isFileChange(change))
        for (const call of suspects) if (call.kind !== "background") call.changed.add(change.path);
      const movedIn = movedInVersion(change, Math.max(...suspects.map(({ began }) => began)));
      return [{ ...change, during, mixed, movedIn }];
    });
  }

  private record(changes: readonly RunChange[]): void {
    const idle = this.calls.size === 0;
    if (idle) this.editorWrote.clear();
    if (idle || changes.length > 0) this.log({ changes, idle });
  }

  private covers(path: string): boolean {
    return this.roots.some(
      (root) => isInside(root, path) && !relative(root, path).split(sep).includes(".git"),
    );
  }
}

/** A file tool names its files, so what it changed is beyond doubt. */
function duringOf(suspects: readonly Call[]): RunChange["during"] {
  if (suspects.some(({ kind }) => kind === "tool")) return undefined;
  return suspects.every(({ kind }) => kind === "background") ? "background" : "command";
}

/** A write goes through a link, while a move or a deletion takes the link itself. */
function withLinkTarget(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}
