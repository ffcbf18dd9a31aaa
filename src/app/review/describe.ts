import { isInside } from "../../common/paths.ts";
import { type Change, FILE_LIMIT_MB, isFileChange } from "../../storage/checkpoints/versions.ts";
import type { FilePlan, Obstacle, Step } from "./plan.ts";
import { strings } from "./strings.ts";
import { lineCounts } from "./text-diff.ts";

/** What a rewind will do and what it cannot, a sentence or a file in each string. */
export interface Proposal {
  readonly title: string;
  readonly steps: readonly string[];
  /** More steps, which take back whatever happened to a file while a command ran. */
  readonly unsure: readonly string[];
  /** Files that stay as they are, since putting them back would discard an edit of the user's. */
  readonly conflicts: readonly string[];
  readonly overwritable: boolean;
  readonly obstacles: readonly string[];
  /** What becomes of the chat. */
  readonly chat: string | undefined;
  readonly caveats: readonly string[];
}

/** `overwrite` also puts back the files in which that discards an edit of the user's. */
export type Decide = (proposal: Proposal) => Promise<"go" | "overwrite" | "stop">;

export interface Outcome {
  readonly made: readonly Change[];
  /** Why a file could not be written, by its path as people see it. */
  readonly faults: readonly { readonly shown: string; readonly message: string }[];
  /** Where the chat's text went, if an undo replaced what was written after the rewind. */
  readonly rescued?: string;
  /** Where an undo left the versions that it could not put back. */
  readonly setAside?: string;
  /** Where the files are kept that a call had moved in. */
  readonly movedIn?: string;
}

export function describeFiles(
  { steps, conflicts, obstacles }: FilePlan,
  displayPath: (path: string) => string,
): Pick<Proposal, "steps" | "unsure" | "conflicts" | "overwritable" | "obstacles"> {
  const stays = ({ path, after }: Step): boolean =>
    after.kind === "absent" && obstacles.some((obstacle) => isInside(path, obstacle.path));
  const listed = steps.some(isFileChange) ? steps.filter(isFileChange) : steps.filter((step) => !stays(step));
  const text = (step: Step): string =>
    step.from
      ? strings.moveBack(displayPath(step.from), displayPath(step.path))
      : strings[step.merged ? "merge" : verbOf(step)](
          step.unsaved ? strings.inEditor(displayPath(step.path)) : displayPath(step.path),
        );
  return {
    steps: listed.filter(({ unsure }) => !unsure).map(text),
    unsure: listed.filter(({ unsure }) => unsure).map(text),
    conflicts: conflicts.map(({ path }) => displayPath(path)),
    overwritable: conflicts.length > 0,
    obstacles: obstacles.map(({ path, why }) => `${displayPath(path)} (${reasonText(why)})`),
  };
}

export function reasonText(why: Obstacle["why"]): string {
  return why === "large" ? strings.large(FILE_LIMIT_MB) : strings[why];
}

/** No list has more than `most` lines. */
export function proposalText(
  { steps, unsure, conflicts, obstacles, chat, caveats }: Proposal,
  most = Infinity,
): string {
  const section = (heading: string, items: readonly string[]): string => {
    const more = items.length > most ? [strings.andMore(items.length - most)] : [];
    return items.length > 0 ? [heading, ...items.slice(0, most), ...more].join("\n  ") : "";
  };
  const parts = [
    steps.length + unsure.length > 0 ? section(strings.willDo, steps) : strings.noFileChanges,
    section(strings.duringCommand, unsure),
    section(strings.editedSince, conflicts),
    section(strings.cannotRestore, obstacles),
    [chat ?? [], caveats].flat().join("\n"),
  ];
  return parts.filter((part) => part !== "").join("\n\n");
}

export function isIdle({ steps, unsure, chat, overwritable }: Proposal): boolean {
  return steps.length + unsure.length === 0 && chat === undefined && !overwritable;
}

export function outcomeLines({ made, faults, rescued, setAside, movedIn }: Outcome): string[] {
  const count = made.filter(isFileChange).length;
  return [
    ...(count > 0 || faults.length === 0 ? [strings.rewound(count)] : []),
    ...faults.map(({ shown, message }) => strings.cannotUndo(shown, message)),
    ...(rescued ? [strings.rescued(rescued)] : []),
    ...(setAside ? [strings.setAside(setAside)] : []),
    ...(movedIn ? [strings.movedIn(movedIn)] : []),
  ];
}

/** The letters that git uses. */
export function statusOf({ before, after }: Change): "A" | "D" | "M" {
  return before.kind === "absent" ? "A" : after.kind === "absent" ? "D" : "M";
}

/** Such as `+3 −1`. */
export function sizeText(change: Change): string {
  const counts = lineCounts(change);
  return counts ? `+${counts.added} −${counts.removed}` : strings.binary;
}

function verbOf({ before, after }: Change): "remove" | "bringBack" | "restore" {
  if (after.kind === "absent") return "remove";
  return before.kind === "absent" ? "bringBack" : "restore";
}
