import { homedir } from "node:os";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { decodeUnicode } from "../../common/decode.ts";
import { isJsonObject, type JsonObject, parseJson } from "../../common/json.ts";
import { writeAtomically } from "../../storage/held-files.ts";
import { readIfPresent } from "../../storage/private-files.ts";
import type { Skill } from "../../tools/skills/skill.ts";

/** The names that another extension's picker has switched on. */
export function activeSkillNames(): string[] {
  const active = read()?.record.active;
  return Array.isArray(active) ? active.filter((name) => typeof name === "string") : [];
}

/** Changes only this skill's `lastUsed`. The file is not ours, so one that is missing or odd is left so. */
export function recordUse({ title }: Skill): void {
  const file = read();
  if (!file || (file.record.lastUsed !== undefined && !isJsonObject(file.record.lastUsed))) return;
  const text = applyEdits(file.text, modify(file.text, ["lastUsed", title], Date.now(), {}));
  try {
    writeAtomically(filePath(), file.bom + text);
  } catch {
    // The skill works without its record.
  }
}

function filePath(): string {
  return join(homedir(), ".copilot", ".skill-quick-launch.json");
}

function read(): { text: string; bom: string; record: JsonObject } | undefined {
  try {
    const bytes = readIfPresent(filePath());
    if (!bytes) return undefined;
    const { text, encoding, bom } = decodeUnicode(bytes);
    const record = parseJson(text);
    return encoding === "utf-8" && isJsonObject(record)
      ? { text, bom: bom ? "\ufeff" : "", record }
      : undefined;
  } catch {
    return undefined;
  }
}
