import { Failure } from "../../common/failure.ts";
import { readConfig } from "../../config/named-config.ts";
import { selectedEntry } from "../../config/selection.ts";
import type { Settings } from "../../config/settings.ts";

/** What a run reports only once it uses that selection, config or server. */
export function entryFaults(settings: Settings): string[] {
  return [
    ...faultOf(() => selectedEntry(settings)),
    ...[...settings.apiConfigs.values()].flatMap((entry) => faultOf(() => readConfig(entry))),
    ...Object.values(settings.mcpProblems),
  ];
}

function faultOf(read: () => unknown): string[] {
  try {
    read();
    return [];
  } catch (error) {
    if (error instanceof Failure) return [error.message];
    throw error;
  }
}
