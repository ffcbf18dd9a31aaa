import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { isJsonObject, parseJson } from "../../common/json.ts";
import { makePrivateFolder, readIfPresent, readRecord, writePrivateFile } from "../private-files.ts";
import type { Change, Version } from "./versions.ts";

const FORMAT = 1;
const MOST_SPANS = 200;
const MOST_UNDOS = 100;

/** What git has checked out, by the top of each checkout: `refs/heads/NAME`, or the hash of a commit. */
export type Heads = Readonly<Record<string, string>>;

/** What one run changed in one user turn. */
export interface Span {
  readonly id: string;
  /** From 1. One whose turn was removed belongs to the turn above, which may be 0. */
  readonly turn: number;
  /** Oldest first. What lies between two changes of one path is not the run's. */
  readonly changes: readonly RunChange[];
  /** `crashed`: its end was seen only later. `failed`: it lacks what commands did. */
  readonly flaw?: "crashed" | "failed";
  /** From before its first call in each checkout. */
  readonly heads?: Heads;
}

export interface RunChange extends Change {
  /** Somebody else wrote to the file too, and the two cannot be parted. */
  readonly mixed?: boolean;
  /** It was only seen to happen while such a call ran, so anybody may have made it. */
  readonly during?: "command" | "background";
  /** A version that is older than the call that put it here, so it may have been the only copy of a file. */
  readonly movedIn?: Version;
}

export interface Timeline {
  /** The fingerprints of the user turns that `spans` count. */
  readonly turns: readonly string[];
  readonly spans: readonly Span[];
  /** What waits for review, one entry for each path. */
  readonly pending: readonly RunChange[];
}

/** What takes back a rewind: the changes that it made, and how the chat and its timeline were. */
export interface Undo {
  readonly changes: readonly Change[];
  /** The hashes of its text. */
  readonly chat: { readonly before: string; readonly after: string };
  /** The hash of a `Timeline`. */
  readonly timeline: string;
  /** The id of the last span that it left. Those after it are newer, and outlive the undo. */
  readonly lastSpan?: string;
}

/** One chat's checkpoints. Only the holder of the chat's lock may write it. */
export interface Ledger extends Timeline {
  /** Real. */
  readonly roots: readonly string[];
  readonly undos: readonly Undo[];
}

export interface SpanStart {
  readonly id: string;
  readonly began?: number;
  readonly turns: readonly string[];
  readonly roots: readonly string[];
  /** The chat, its lock and its assets. */
  readonly leftOut: readonly string[];
}

/** The span of a run that has not ended is appended to line by line, so that it outlives a crash. */
export type OpenSpanEntry =
  | { readonly start: SpanStart }
  | { readonly path: string; readonly before: Version }
  | { readonly heads: Heads }
  /** The hash of a snapshot, or null if none could be taken. */
  | { readonly checkpoint: string | null }
  /** `idle`: with these, all that its calls have done so far is on record. */
  | { readonly changes: readonly RunChange[]; readonly idle: boolean }
  /** When the last running call ended. */
  | { readonly ended: number };

export const ledgerPath = (stateFolder: string): string => join(stateFolder, "checkpoints.json");
export const openSpanPath = (stateFolder: string): string => join(stateFolder, "checkpoint.jsonl");

/** One that is damaged counts as none. */
export function readLedger(stateFolder: string): Ledger {
  const version = v.object({ kind: v.picklist(["absent", "file", "link", "folder", "skipped"]) });
  const changes = v.array(v.object({ path: v.string(), before: version, after: version }));
  const outline = v.object({
    format: v.literal(FORMAT),
    roots: v.array(v.string()),
    turns: v.array(v.string()),
    spans: v.array(v.object({ turn: v.number(), changes })),
    pending: changes,
    undos: v.array(v.object({ changes, timeline: v.string(), chat: v.object({ before: v.string() }) })),
  });
  const record: unknown = readRecord(ledgerPath(stateFolder));
  return v.is(outline, record)
    ? (record as unknown as Ledger)
    : { roots: [], turns: [], spans: [], pending: [], undos: [] };
}

export function writeLedger(stateFolder: string, ledger: Ledger): void {
  const bounded = { spans: ledger.spans.slice(-MOST_SPANS), undos: ledger.undos.slice(-MOST_UNDOS) };
  writePrivateFile(ledgerPath(stateFolder), JSON.stringify({ ...ledger, ...bounded, format: FORMAT }));
}

export function readOpenSpan(stateFolder: string): OpenSpanEntry[] {
  const lines = readIfPresent(openSpanPath(stateFolder))?.toString().split("\n") ?? [];
  return lines.map((line) => parseJson(line)).filter(isJsonObject) as unknown as OpenSpanEntry[];
}

export function addToOpenSpan(stateFolder: string, entry: OpenSpanEntry): void {
  if ("start" in entry) makePrivateFolder(stateFolder);
  appendFileSync(openSpanPath(stateFolder), `\n${JSON.stringify(entry)}`, { mode: 0o600 });
}

/** What an earlier chat of this name changed is not a new one's to rewind. */
export function forgetCheckpoints(stateFolder: string): void {
  for (const record of [ledgerPath(stateFolder), openSpanPath(stateFolder)])
    if (existsSync(record)) rmSync(record);
}

export function removeOpenSpan(stateFolder: string): void {
  rmSync(openSpanPath(stateFolder), { force: true });
}
