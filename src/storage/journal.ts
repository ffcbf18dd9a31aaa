import { closeSync, existsSync, fdatasyncSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, Failure, messageOf } from "../common/failure.ts";
import { isJsonObject, parseJson } from "../common/json.ts";
import { dataFolder } from "./folders.ts";
import { makePrivateFolder, readIfPresent } from "./private-files.ts";
import { strings } from "./strings.ts";

const FILE_NAME = "journal.jsonl";
/** What some network and virtual disks answer. */
const CANNOT_SYNC = new Set<unknown>(["EINVAL", "ENOTSUP", "ENOSYS"]);

/** Text that a run wrote in one place: at offset `at`, after `anchor`, in place of `removed`. */
export interface UnsavedEdit {
  readonly at: number;
  readonly anchor: string;
  readonly removed: string;
  /** What stood below that. */
  readonly following?: string;
  readonly text: string;
}

/** The messages that wait below a chat. */
export interface UnsavedQueue {
  /** All of them, as stored. */
  readonly raw: string;
  /** The text of each that has waited during this run, so that one that has left the queue is not answered twice. */
  readonly replaces: readonly string[];
}

/** What a person is typing below a run, as stored. */
export interface UnsavedDraft {
  readonly raw: string;
  /** What it was before, any of which a save may have left in the file. */
  readonly earlier: readonly string[];
}

export interface SubTask {
  readonly path: string;
  readonly link: string;
}

type Entry =
  | { readonly passage: UnsavedEdit }
  /** Extends the text of the latest edit. */
  | { readonly more: string }
  | { readonly queue: UnsavedQueue }
  /** The draft is now its first `kept` characters and this. */
  | { readonly draft: string; readonly kept: number }
  /** The text and messages up to here belong to a file that has been replaced. */
  | { readonly replaced: true }
  /** A call is about to take effect. */
  | { readonly started: string; readonly subTask?: SubTask }
  /** The first `saved` entries are reflected in the file on disk. */
  | { readonly saved: number };

/** What a run that did not end well left undone. */
export interface Leftovers {
  readonly edits: readonly UnsavedEdit[];
  readonly queue: UnsavedQueue | undefined;
  readonly draft: UnsavedDraft | undefined;
  readonly started: ReadonlyMap<string, SubTask | undefined>;
}

/** Append-only, one JSON entry a line. Only the holder of the chat's lock may use it. */
export class Journal {
  private readonly path: string;
  private descriptor: number | "unopened" | "closed" = "unopened";
  private count: number;
  /** The entries that no save has covered, each with its number. */
  private unsaved: { readonly entry: Entry; readonly index: number }[];

  constructor(private readonly folder: string) {
    this.path = join(folder, FILE_NAME);
    const lines = readIfPresent(this.path)?.toString().split("\n") ?? [];
    const entries = lines.map((line) => parseJson(line)).filter(isJsonObject) as Entry[];
    const saved = entries.reduce((most, entry) => ("saved" in entry ? Math.max(most, entry.saved) : most), 0);
    this.count = entries.length;
    this.unsaved = entries.map((entry, index) => ({ entry, index })).slice(saved);
  }

  get leftovers(): Leftovers {
    let edits: UnsavedEdit[] = [];
    let queue: UnsavedQueue | undefined;
    let drafts: string[] = [];
    const started = new Map<string, SubTask | undefined>();
    for (const { entry } of this.unsaved) {
      const last = edits.at(-1);
      if ("passage" in entry) edits.push(entry.passage);
      if ("more" in entry && last) edits[edits.length - 1] = { ...last, text: last.text + entry.more };
      if ("queue" in entry) queue = entry.queue;
      if ("draft" in entry) drafts.push((drafts.at(-1) ?? "").slice(0, entry.kept) + entry.draft);
      if ("replaced" in entry) [edits, queue, drafts] = [[], undefined, []];
      if ("started" in entry) started.set(entry.started, entry.subTask);
    }
    const raw = drafts.pop();
    return { edits, queue, draft: raw === undefined ? undefined : { raw, earlier: drafts }, started };
  }

  add(entry: Entry): void {
    if (this.descriptor === "closed") return;
    try {
      if (this.descriptor === "unopened") {
        makePrivateFolder(this.folder);
        this.descriptor = openSync(this.path, "a", 0o600);
      }
      // The line end comes first, so that an entry cut off by a crash cannot spoil the next.
      writeFileSync(this.descriptor, `\n${JSON.stringify(entry)}`);
    } catch (error) {
      throw new Failure(strings.cannotUse(this.path, messageOf(error)));
    }
    if (!("saved" in entry)) this.unsaved.push({ entry, index: this.count });
    this.count++;
  }

  /** Returns what records that the file on disk reflects all entries up to now. */
  beginSave(): () => void {
    const saved = this.count;
    return () => {
      if (!this.unsaved.some(({ index }) => index < saved)) return;
      this.add({ saved });
      this.unsaved = this.unsaved.filter(({ index }) => index >= saved);
    };
  }

  /** Makes what was added survive a loss of power too, where the disk can. */
  sync(): void {
    try {
      if (typeof this.descriptor === "number") fdatasyncSync(this.descriptor);
    } catch (error) {
      if (!CANNOT_SYNC.has(codeOf(error))) throw new Failure(strings.cannotUse(this.path, messageOf(error)));
    }
  }

  /** Only the first call counts, and what is added later is dropped. */
  close(fate: "keep" | "discard"): void {
    if (this.descriptor === "closed") return;
    if (this.descriptor !== "unopened") closeSync(this.descriptor);
    this.descriptor = "closed";
    if (fate === "discard") rmSync(this.path, { force: true });
  }
}

/** Whether a run is under way, or has left something undone. */
export function hasJournal(folder: string): boolean {
  return existsSync(join(folder, FILE_NAME));
}

/** Marks a call that has begun. The mark belongs to no chat, so it is still found after a rename or a checkout. */
export function markUnanswered(key: string): void {
  try {
    makePrivateFolder(dirname(unansweredPath(key)));
    writeFileSync(unansweredPath(key), "");
  } catch {
    // The journal has it, unless the chat moves too.
  }
}

/** True once for each mark. */
export function takeUnanswered(key: string): boolean {
  const isMarked = existsSync(unansweredPath(key));
  if (isMarked) rmSync(unansweredPath(key));
  return isMarked;
}

function unansweredPath(key: string): string {
  return join(dataFolder(), "unanswered", key);
}
