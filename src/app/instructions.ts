import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { PolicyContext } from "../policy/context.ts";
import { decide } from "../policy/decide.ts";
import { decodeText, type EncodingScope } from "../tools/builtin/encoding.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const LIMIT_CHARACTERS = 50_000;
const LIMIT_BYTES = 10_000_000;

/** Each root's `AGENTS.md`, or else its `CLAUDE.md`. One that links to a guarded file is left out. */
export async function projectInstructions(
  workspace: EncodingScope,
  policy: PolicyContext,
): Promise<{ path: string; text: string }[]> {
  const found = [];
  for (const root of workspace.roots) {
    const path = NAMES.map((name) => join(root, name)).find(isReadable);
    if (!path || (await decide({ kind: "attach", path }, policy)).verdict !== "allow") continue;
    const text =
      (await decodeText(workspace, path, readFileSync(path)))?.replaceAll("\r\n", "\n").trim() ?? "";
    const rest = text.length > LIMIT_CHARACTERS ? "\n[Cut here. Read the file for the rest.]" : "";
    if (text !== "") found.push({ path, text: text.slice(0, LIMIT_CHARACTERS).toWellFormed() + rest });
  }
  return found;
}

function isReadable(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size <= LIMIT_BYTES;
}
