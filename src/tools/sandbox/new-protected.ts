import { basename } from "node:path";
import { messageOf } from "../../common/failure.ts";
import { disarm, type Hazard, hazardsOf } from "./disarm.ts";
import { isLifted } from "./openings.ts";
import { findProtected, type Project, type ProtectedPath } from "./protected-paths.ts";
import type { Listing } from "./survey.ts";

/** What tells the protected paths that appear during a command from the rest. */
export interface Baseline {
  readonly project: Project;
  /** The identities of those that were there before, or have been reported. */
  readonly known: string[];
  /** The command was allowed to make these. */
  readonly lifted: readonly string[];
}

export type Handled =
  | (Hazard & { readonly kind: "moved"; readonly to: string })
  | { readonly kind: "left"; readonly path: string; readonly error?: string };

/** Disarms the new protected paths that `isCommands` takes for the command's, and adds the others to `known`. */
export async function handleNewProtected(
  listings: readonly Listing[],
  { project, known, lifted }: Baseline,
  isCommands: (entry: ProtectedPath) => boolean,
): Promise<Handled[]> {
  const handled: Handled[] = [];
  for (const entry of findProtected(listings, project)) {
    if (known.includes(entry.identity) || isLifted(entry.path, lifted)) continue;
    // No person writes a `commondir`, and it swaps the repository's whole config.
    const disarms = basename(entry.path) === "commondir" || isCommands(entry);
    const hazards = hazardsOf(entry);
    if (!disarms || hazards.length === 0) known.push(entry.identity);
    for (const hazard of hazards)
      handled.push(disarms ? await tryToDisarm(hazard) : { kind: "left", path: hazard.path });
  }
  return handled;
}

async function tryToDisarm(hazard: Hazard): Promise<Handled> {
  try {
    return { ...hazard, kind: "moved", to: await disarm(hazard) };
  } catch (error) {
    return { kind: "left", path: hazard.path, error: messageOf(error) };
  }
}
