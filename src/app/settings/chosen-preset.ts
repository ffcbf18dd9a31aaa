import { PRESETS, type Preset } from "../../common/modes.ts";
import type { Layer } from "../../config/layer.ts";
import { remembered } from "../../storage/workspace-record.ts";

/** Kept for this workspace, for every host. */
export function keepPreset(roots: readonly string[], preset: Preset): void {
  remembered(roots, "choices").add("preset", preset);
}

/** What was chosen in this workspace, but never looser than a preset that its settings name. */
export function chosenPreset(roots: readonly string[], workspace: readonly Layer[]): Preset | undefined {
  const { preset } = remembered(roots, "choices").all();
  if (!PRESETS.some((known) => known === preset)) return undefined;
  return PRESETS.find((known) => known === preset || workspace.some(({ values }) => values.preset === known));
}
