import { messageOf, SettingsFailure } from "../../common/failure.ts";
import { withValue } from "../../config/jsonc-edit.ts";
import { type Entry, PREFIX, type Source } from "../../config/layer.ts";
import type { SettingValues } from "../../config/schema.ts";
import { configFilePath } from "../../storage/folders.ts";
import { writeAtomically } from "../../storage/held-files.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Host } from "../host.ts";
import { decodeSettings, editorSource, fileSource, settingsBytes } from "./config-file.ts";
import { strings } from "./strings.ts";

type Path = readonly [keyof SettingValues, ...string[]];

/** Changes one value where `source` says, or removes it when undefined. A workspace's files are not ours. */
export async function writeSetting(host: Host, source: Source, path: Path, value: unknown): Promise<void> {
  const [name, ...rest] = path;
  const key = PREFIX + name;
  if (source.kind === "file") return editConfigFile([key, ...rest], value);
  if (source.kind !== "editor" || !host.updateEditorSetting)
    throw new SettingsFailure(strings.editItThere(PREFIX + path.join("."), source.label));
  const current = JSON.stringify({ [key]: host.editorSettings?.().user[key] });
  await host.updateEditorSetting(
    key,
    JSON.parse(withValue(current, source.label, [key, ...rest], value))[key],
  );
}

/** Goes to VS Code's settings where those would hide it, or where the terminal cannot see the config. */
export async function writeSelection(host: Host, { name, source }: Omit<Entry, "value">): Promise<void> {
  if (source.kind === "file") await writeUserSetting(host, "selectedConfig", name);
  else await writeSetting(host, source, ["selectedConfig"], name);
}

/** Adds it to the config file, and selects it. */
export async function writeNewConfig(host: Host, entry: Entry): Promise<void> {
  await writeSetting(host, fileSource(), ["apiConfigs", entry.name], entry.value);
  await writeSelection(host, entry);
}

/** To the config file that the terminal shares, unless VS Code's settings would hide it there. */
export function writeUserSetting(host: Host, name: keyof SettingValues, value: unknown): Promise<void> {
  const hidden = host.editorSettings?.().user[PREFIX + name] != null;
  return writeSetting(host, hidden ? editorSource() : fileSource(), [name], value);
}

function editConfigFile(path: readonly string[], value: unknown): void {
  const file = configFilePath();
  const bytes = settingsBytes(file);
  const { text, encoding, bom } = decodeSettings(bytes ?? Buffer.of(), file);
  const edited = (bom ? "\ufeff" : "") + withValue(text, file, path, value);
  const data = Buffer.from(edited, encoding === "utf-8" ? "utf8" : "utf16le");
  if (encoding === "utf-16be") data.swap16();
  try {
    if (bytes) writeAtomically(file, data);
    // It may be a link into dotfiles, whose target is yet to be made.
    else writePrivateFile(realPath(file), data);
  } catch (error) {
    throw new SettingsFailure(strings.unwritable(file, messageOf(error)));
  }
}
