import { basename } from "node:path";
import { messageOf } from "../../common/failure.ts";
import { findGuarded, type Guarded, isInstalled, type Territory } from "./guarded.ts";
import { isLifted } from "./openings.ts";
import { type Listing, surveyRoots } from "./survey.ts";
import { type Offence, offencesOf, undo } from "./undo.ts";

/** `report` is for a job that has run for long: by then a new file is as likely to be the user's own. */
export type Remedy = "undo" | "report";

export interface Watch {
  readonly guarded: readonly Guarded[];
  /** Deals with the protected paths that are new since the last time, and says what was done. */
  review(remedy: Remedy): Promise<string[]>;
}

const MOST_NOTES = 4;

/** `before` is the survey of the roots from just before the command, which may make the `lifted` paths. */
export function watchProtected(
  before: readonly Listing[],
  territory: Territory,
  lifted: readonly string[],
): Watch {
  const guarded = findGuarded(before, territory);
  const known = new Set(guarded.map(({ identity }) => identity));
  // A project that the command cloned or scaffolded comes with its own settings, which nothing has opened.
  const isNewProject = ({ kind, owner }: Guarded): boolean =>
    kind === "project" && !before.some(({ path }) => path === owner);
  return {
    guarded,
    async review(remedy): Promise<string[]> {
      const after = await surveyRoots(territory.roots, (folder) => !isInstalled(folder, territory.roots));
      const fresh = findGuarded(after, territory).filter(
        ({ identity, path }) => !known.has(identity) && !isLifted(path, lifted),
      );
      const notes = fresh.flatMap((entry) => {
        // No person writes a `commondir`, and it swaps the repository's whole config.
        const undoing = basename(entry.path) === "commondir" || (remedy === "undo" && !isNewProject(entry));
        const offences = offencesOf(entry);
        if (!undoing || offences.length === 0) known.add(entry.identity);
        return offences.map((offence) => (undoing ? undone(offence) : reported(offence)));
      });
      return notes.length > MOST_NOTES
        ? [...notes.slice(0, MOST_NOTES), `Sandbox: ${notes.length - MOST_NOTES} more like these.`]
        : notes;
    },
  };
}

function reported({ path }: Offence): string {
  return `Sandbox: the protected path ${path} appeared while this ran, and was left there. It can run code later: tell the user.`;
}

function undone(offence: Offence): string {
  const what =
    offence.keep === undefined
      ? "it was moved"
      : "only its plain settings were kept, and the original was moved";
  try {
    return `Sandbox: ${offence.path} is protected, so ${what} to ${undo(offence)}. To create it, use write_file or pass leave_sandbox: true.`;
  } catch (error) {
    return `${reported(offence)} Removing it failed: ${messageOf(error)}`;
  }
}
