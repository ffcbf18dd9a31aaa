import { basename } from "node:path";
import { messageOf } from "../../common/failure.ts";
import { disarm, type Hazard, hazardsOf } from "./disarm.ts";
import { isLifted } from "./openings.ts";
import { findProtected, isInstalled, type Project, type ProtectedPath } from "./protected-paths.ts";
import { type Listing, surveyRoots } from "./survey.ts";

/** `report` is for a job that has run for long: by then a new file is as likely to be the user's own. */
export type Remedy = "undo" | "report";

export interface Watch {
  readonly guarded: readonly ProtectedPath[];
  /** Deals with the protected paths that are new since the last time, and says what was done. */
  review(remedy: Remedy): Promise<string[]>;
}

const MOST_NOTES = 4;

/** `before` is the survey of the roots from just before the command, which may make the `lifted` paths. */
export function watchProtected(
  before: readonly Listing[],
  project: Project,
  lifted: readonly string[],
): Watch {
  const guarded = findProtected(before, project);
  const known = new Set(guarded.map(({ identity }) => identity));
  // A project that the command cloned or scaffolded comes with its own settings, which nothing has opened.
  const isNewProject = ({ kind, owner }: ProtectedPath): boolean =>
    kind === "project" && !before.some(({ path }) => path === owner);
  return {
    guarded,
    async review(remedy): Promise<string[]> {
      const after = await surveyRoots(project.roots, (folder) => !isInstalled(folder, project.roots));
      const fresh = findProtected(after, project).filter(
        ({ identity, path }) => !known.has(identity) && !isLifted(path, lifted),
      );
      const notes = fresh.flatMap((entry) => {
        // No person writes a `commondir`, and it swaps the repository's whole config.
        const undoing = basename(entry.path) === "commondir" || (remedy === "undo" && !isNewProject(entry));
        const hazards = hazardsOf(entry);
        if (!undoing || hazards.length === 0) known.add(entry.identity);
        return hazards.map((hazard) => (undoing ? undone(hazard) : reported(hazard)));
      });
      return notes.length > MOST_NOTES
        ? [...notes.slice(0, MOST_NOTES), `Sandbox: ${notes.length - MOST_NOTES} more like these.`]
        : notes;
    },
  };
}

function reported({ path }: Hazard): string {
  return `Sandbox: the protected path ${path} appeared while this ran, and was left there. It can run code later: tell the user.`;
}

function undone(hazard: Hazard): string {
  const what =
    hazard.keep === undefined
      ? "it was moved"
      : "only its plain settings were kept, and the original was moved";
  try {
    return `Sandbox: ${hazard.path} is protected, so ${what} to ${disarm(hazard)}. To create it, use write_file or pass leave_sandbox: true.`;
  } catch (error) {
    return `${reported(hazard)} Removing it failed: ${messageOf(error)}`;
  }
}
