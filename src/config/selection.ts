import { SettingsFailure } from "../common/failure.ts";
import type { Entry } from "./layer.ts";
import type { Settings } from "./settings.ts";
import { strings } from "./strings.ts";

/** The named config, else the selected one, else the only one. */
export function selectedEntry(settings: Settings, name = settings.selectedConfig): Entry | undefined {
  if (name !== undefined) return entryNamed(settings, name);
  return settings.apiConfigs.size === 1 ? [...settings.apiConfigs.values()][0] : undefined;
}

export function entryNamed({ apiConfigs }: Settings, name: string): Entry {
  const entry = apiConfigs.get(name) ?? [...apiConfigs.values()].find((it) => isSameName(it.name, name));
  if (entry) return entry;
  const known = [...apiConfigs.keys()].join(", ");
  throw new SettingsFailure(
    known ? strings.unknownConfig(name, known) : strings.unknownConfigAndNoOther(name),
  );
}

/** An accented letter has two spellings that look the same. */
export function isSameName(name: string, other: string | undefined): boolean {
  return name.normalize() === other?.normalize();
}
