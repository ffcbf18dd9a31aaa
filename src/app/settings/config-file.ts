import { readFileSync, statSync } from "node:fs";
import { decodeUnicode } from "../../common/decode.ts";
import { codeOf, messageOf, SettingsFailure } from "../../common/failure.ts";
import { readJsonc } from "../../config/jsonc.ts";
import { type Layer, readLayer, type Source } from "../../config/layer.ts";
import { configFilePath } from "../../storage/folders.ts";
import type { Host, RawSettings } from "../host.ts";
import { strings } from "./strings.ts";

/** Undefined when it is missing, or is something like a link to a device, which would never end. */
export function settingsBytes(path: string): Buffer | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw new SettingsFailure(strings.unreadable(path, messageOf(error)));
  }
}

export function decodeSettings(bytes: Buffer, path: string): ReturnType<typeof decodeUnicode> {
  try {
    return decodeUnicode(bytes);
  } catch {
    throw new SettingsFailure(strings.notUnicode(path));
  }
}

export function readSettings(bytes: Buffer, path: string): RawSettings {
  return readJsonc(decodeSettings(bytes, path).text, path);
}

/** The user's own settings, the weakest first. */
export function userLayers(host: Host): Layer[] {
  const path = configFilePath();
  const bytes = settingsBytes(path);
  const editor = host.editorSettings?.().user;
  return [
    ...(bytes ? [readLayer(readSettings(bytes, path), fileSource())] : []),
    ...(editor ? [readLayer(editor, editorSource())] : []),
  ];
}

export function fileSource(): Source {
  return { kind: "file", label: configFilePath() };
}

export function editorSource(): Source {
  return { kind: "editor", label: strings.userSettings };
}
