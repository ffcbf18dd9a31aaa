import { type FSWatcher, rmSync, watch } from "node:fs";
import { dirname } from "node:path";
import { newCommandRecord } from "../../storage/command-records.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import type { CommandRecord } from "./abandoned.ts";
import { type Exposure, type Phase, trackExposure } from "./exposure.ts";
import { attempt } from "./files.ts";
import { type Baseline, type Handled, handleNewProtected } from "./new-protected.ts";
import type { HiddenPaths } from "./plan.ts";
import { isInstalled, type ProtectedPath } from "./protected-paths.ts";
import { type Listing, SENSITIVE_NAME, surveyRoots } from "./survey.ts";

/** Follows what a mount cannot cover: the sensitive files and protected paths that appear while a command runs. */
export interface Monitor {
  /** The file from which another host finishes the work if this one is killed. */
  readonly record: string;
  look(): Promise<Exposure>;
  /** Calls back when a look is due. Returns what ends that. */
  watch(onChange: () => void): () => void;
  /** Deals with the new protected paths that the last look found, and tells the model what was done. */
  review(): Promise<string[]>;
  toBackground(): void;
  /** Call it after the last review. */
  close(): void;
  /** In place of the last review, when the host ends. What there is to report stays in the record. */
  leave(): Promise<void>;
}

interface Start {
  /** The survey of the roots from just before the command. */
  readonly listings: readonly Listing[];
  readonly baseline: Baseline;
  readonly hidden: HiddenPaths;
  findHidden(listings: readonly Listing[]): Promise<HiddenPaths>;
}

const MOST_NOTES = 4;
/** The nearest to the roots. The system allows only so many, and the editor needs its share. */
const WATCHED_FOLDERS = 300;

export function startMonitor({ listings: before, baseline, hidden, findHidden }: Start): Monitor {
  const { roots } = baseline.project;
  const exposureOf = trackExposure(hidden, before);
  const record = newCommandRecord();
  const began = Date.now();
  let phase: Phase = "foreground";
  let latest = before;

  const save = (): void => {
    const content: CommandRecord = { ...baseline, began, phase };
    attempt(() => writePrivateFile(record, JSON.stringify(content), { fsync: false }));
  };
  const close = (): void => attempt(() => rmSync(record));
  // A project that the command cloned or scaffolded comes with its own settings, which nothing has opened.
  const isCommands = ({ kind, owner }: ProtectedPath): boolean =>
    phase === "foreground" && (kind !== "project" || before.some(({ path }) => path === owner));
  save();

  return {
    record,
    async look(): Promise<Exposure> {
      latest = await surveyRoots(roots, (folder) => !isInstalled(folder, roots));
      return exposureOf(await findHidden(latest), phase);
    },
    watch(onChange): () => void {
      const nearest = latest.map(({ path }) => path).filter((path) => !isInstalled(path, roots));
      const holders = hidden.inCheckouts.map(({ path }) => dirname(path));
      const folders = [...new Set([...roots, ...holders, ...nearest])].slice(0, WATCHED_FOLDERS);
      const watchers = folders.map((folder) => watchForSecrets(folder, onChange));
      return () => {
        for (const watcher of watchers) watcher?.close();
      };
    },
    async review(): Promise<string[]> {
      const notes = (await handleNewProtected(latest, baseline, isCommands)).map(noteOn);
      if (notes.length > 0) save();
      const more =
        notes.length > MOST_NOTES ? [`Sandbox: ${notes.length - MOST_NOTES} more like these.`] : [];
      return [...notes.slice(0, MOST_NOTES), ...more];
    },
    toBackground(): void {
      phase = "background";
      save();
    },
    close,
    async leave(): Promise<void> {
      const handled = await handleNewProtected(latest, baseline, isCommands);
      if (!handled.some(({ kind }) => kind === "left")) close();
    },
  };
}

/** A folder that cannot be watched is still looked at before any output passes. */
function watchForSecrets(folder: string, onChange: () => void): FSWatcher | undefined {
  const listener = (_: string, name: string | null): void => {
    if (name === null || SENSITIVE_NAME.test(name)) onChange();
  };
  return attempt(() => watch(folder, { persistent: false }, listener).on("error", onChange));
}

function noteOn(handled: Handled): string {
  if (handled.kind === "left") {
    const failure = handled.error === undefined ? "" : ` Removing it failed: ${handled.error}`;
    return `Sandbox: the protected path ${handled.path} appeared while this ran, and was left there. It can run code later: tell the user.${failure}`;
  }
  const what =
    handled.keep === undefined
      ? "it was moved"
      : "only its plain settings were kept, and the original was moved";
  return `Sandbox: ${handled.path} is protected, so ${what} to ${handled.to}. To create it, use write_file or pass leave_sandbox: true.`;
}
