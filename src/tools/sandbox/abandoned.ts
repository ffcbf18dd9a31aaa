import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { parseJson } from "../../common/json.ts";
import { statsAt } from "../../storage/stats.ts";
import type { Phase } from "./exposure.ts";
import { attempt, entriesOf, smallFile } from "./files.ts";
import { type Baseline, handleNewProtected } from "./new-protected.ts";
import { isInstalled, type ProtectedPath } from "./protected-paths.ts";
import { strings } from "./strings.ts";
import { surveyRoots } from "./survey.ts";

/** Its supervisor adds a line end once it has stopped the command, so the file's time is then that of the end. */
export interface CommandRecord extends Baseline {
  readonly began: number;
  readonly phase: Phase;
}

const paths = v.array(v.string());
const recordSchema: v.GenericSchema<CommandRecord> = v.object({
  project: v.object({ roots: paths, repositories: paths, home: v.string() }),
  known: paths,
  lifted: paths,
  began: v.number(),
  phase: v.picklist(["foreground", "background"]),
});

/** The clock that stamps files runs behind by up to this much. */
const TICK_MS = 10;

/** Deals with the new protected paths of a command whose host died. Returns what to tell the user. */
export async function reviewAbandoned(file: string): Promise<string[]> {
  const text = smallFile(file)?.toString() ?? "";
  const record = parseJson(text);
  const ended = text.endsWith("\n") ? statsAt(file)?.mtimeMs : undefined;
  const warnings = v.is(recordSchema, record) ? await review(record, ended) : [];
  attempt(() => rmSync(file));
  return warnings;
}

async function review(record: CommandRecord, ended: number | undefined): Promise<string[]> {
  const { roots } = record.project;
  const isInNewProject = ({ kind, owner }: ProtectedPath): boolean =>
    kind === "project" &&
    !roots.includes(owner) &&
    (statsAt(owner)?.birthtimeMs ?? 0) > record.began - TICK_MS;
  // What anyone has touched since the end may be the user's by now.
  const isCommands = (entry: ProtectedPath): boolean =>
    record.phase === "foreground" &&
    ended !== undefined &&
    !isInNewProject(entry) &&
    !changedAfter(entry.path, ended);
  const listings = await surveyRoots(roots, (folder) => !isInstalled(folder, roots));
  return (await handleNewProtected(listings, record, isCommands)).map((handled) =>
    handled.kind === "moved" ? strings.moved(handled.path, handled.to) : strings.left(handled.path),
  );
}

function changedAfter(path: string, time: number): boolean {
  const stats = statsAt(path);
  if (!stats || stats.ctimeMs > time) return true;
  const entries = stats.isDirectory() ? (entriesOf(path) ?? []) : [];
  return entries.some(({ name }) => changedAfter(join(path, name), time));
}
