import { PRESETS, type Preset } from "../../common/modes.ts";
import type { Layer } from "../../config/layer.ts";
import { remembered } from "../../storage/workspace-record.ts";
import type { Host } from "../host.ts";
import { userLayers } from "./config-file.ts";

/** Kept for this workspace, for every host. */
export function keepPreset(host: Host, preset: Preset): void {
  remembered(host.roots(), "choices").add("preset", choiceOver(userLayers(host), preset));
}

/** Reads no setting, and so holds until another is chosen. */
export function keepStrictestPreset(host: Host): void {
  remembered(host.roots(), "choices").add("preset", PRESETS[0]);
}

/** What was chosen in this workspace, but never looser than a preset that its settings name. */
export function chosenPreset(
  host: Host,
  user: readonly Layer[],
  workspace: readonly Layer[],
): Preset | undefined {
  const kept = remembered(host.roots(), "choices").all().preset;
  const chosen = PRESETS.find((preset) => kept === preset || kept === choiceOver(user, preset));
  const isNamed = (preset: Preset): boolean => workspace.some(({ values }) => values.preset === preset);
  return chosen && PRESETS.find((preset) => preset === chosen || isNamed(preset));
}

/** A choice names the setting that it was made over, so that a later change of that setting wins. */
function choiceOver(user: readonly Layer[], preset: Preset): string {
  return `${preset} over ${user.map(({ values }) => values.preset).findLast(Boolean) ?? "the default"}`;
}
