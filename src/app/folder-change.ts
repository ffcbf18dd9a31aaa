// What a workspace remembers is kept by its exact roots. A window whose folders change takes part of that along.

import { Failure } from "../common/failure.ts";
import { parseJson } from "../common/json.ts";
import { PRESETS } from "../common/modes.ts";
import { remembered, workspaceKey } from "../storage/workspace-record.ts";
import type { Host } from "./host.ts";
import { ownChatFolders } from "./own-chats.ts";
import { keepPreset, keepStrictestPreset } from "./settings/chosen-preset.ts";
import { peekSettings } from "./settings/load.ts";

/** The file that lists a window's folders. It is `untitled` when a folder has just been added to a plain window. */
export interface WorkspaceFile {
  /** A path that stands for this workspace alone, whatever its folders are. */
  readonly id: string;
  readonly untitled: boolean;
}

/** Compares the roots with those on record, since most changes restart the host or come while it is not running. */
export function followRoots(host: Host, file: WorkspaceFile): void {
  const roots = host.roots();
  const record = remembered([file.id], "window");
  const recorded = record.all().roots;
  if (recorded === JSON.stringify(roots)) return;
  const parsed = parseJson(recorded ?? "");
  const before = Array.isArray(parsed) ? parsed.map(String) : firstRoots(roots, file);
  const hasChanged = workspaceKey(before) !== workspaceKey(roots);
  if (hasChanged) carryPreset(host, before);
  // A window may start before its folders are known, and all empty windows share one record.
  if (roots.length === 0) return;
  if (hasChanged && before.length > 0) {
    carryChats(before, roots);
    // A saved workspace may never have been its first folder, which another window may have open.
    if (recorded !== undefined || file.untitled) carrySidebar(before, roots);
  }
  record.add("roots", JSON.stringify(roots));
}

/** A new workspace has grown from its first folder, unless it only saves roots that were already in use. */
function firstRoots(roots: readonly string[], { untitled }: WorkspaceFile): readonly string[] {
  if (untitled) return roots.length > 1 ? roots.slice(0, 1) : [];
  return Object.keys(remembered(roots, "choices").all()).length > 0 ? roots : roots.slice(0, 1);
}

function carryPreset(host: Host, before: readonly string[]): void {
  try {
    const { preset } = peekSettings({ ...host, roots: () => before });
    if (PRESETS.indexOf(preset) < PRESETS.indexOf(peekSettings(host).preset)) keepPreset(host, preset);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // With a fault in the settings, nobody knows which preset was meant.
    keepStrictestPreset(host);
  }
}

/** The chats stay where they are, since one may be running. */
function carryChats(before: readonly string[], roots: readonly string[]): void {
  const inherited = remembered(roots, "inherited");
  const known = ownChatFolders(roots);
  for (const folder of ownChatFolders(before)) if (!known.includes(folder)) inherited.add(folder, "");
}

/** A draft stays behind rather than replace one. */
function carrySidebar(before: readonly string[], roots: readonly string[]): void {
  const [from, to] = [remembered(before, "drafts"), remembered(roots, "drafts")];
  for (const [chat, draft] of Object.entries(from.all())) {
    if (chat in to.all()) continue;
    to.add(chat, draft);
    from.remove(chat);
  }
  const { chat = "" } = remembered(before, "choices").all();
  remembered(roots, "choices").add("chat", chat);
}
