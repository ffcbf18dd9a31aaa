import { failureOf } from "../common/failure.ts";
import { readConfig } from "./named-config.ts";
import { selectedEntry } from "./selection.ts";
import type { Settings } from "./settings.ts";
/** The warnings, and what a run reports only once it uses that selection, config or server. */
export function settingsProblems(settings: Settings): string[] {
  return [
    ...settings.warnings,
    failureOf(() => selectedEntry(settings)),
    ...[...settings.apiConfigs.values()].map((entry) => failureOf(() => readConfig(entry))),
    ...Object.values(settings.mcpProblems),
  ].filter((problem) => problem !== undefined);
}
