import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { isInsideAny } from "../../common/paths.ts";
import type { Effect } from "../../policy/effect.ts";
import type { Workspace } from "../workspace.ts";

export const TMPDIR = /^\$(?:TMPDIR|\{TMPDIR\})(?=\/|$)/;
const VARIABLE = /^(?:\$\w+|\$\{[^/}]+\}|\$env:\w+|%\w+%)(?=[\\/])/;

const USE_A_COMMAND =
  "File tools can read the temp folder but not change it. Use run_command, with a here-document to write a file: " +
  `cat > "$TMPDIR/name" <<'EOF'`;

/** A variable would otherwise become the name of a new folder. */
export function refuseVariable(roots: readonly string[], given: string): void {
  if (TMPDIR.test(given)) throw new Failure(USE_A_COMMAND);
  const variable = VARIABLE.exec(given)?.[0];
  if (variable && !roots.some((root) => existsSync(join(root, variable))))
    throw new Failure(
      `File tools do not expand ${variable}. Spell the path out, or use run_command, with a here-document to ` +
        "write a file. For a folder of that very name, start the path with ./",
    );
}

/** What the model should know if the policy refuses a path that lies outside the workspace. */
export function outsideAdvice(
  { roots, tempFolder }: Workspace,
  effects: readonly Effect[],
): string | undefined {
  const outside = effects.find((effect) => "path" in effect && !isInsideAny(roots, effect.path));
  if (!outside) return undefined;
  if (outside.kind === "write" && isInsideAny(["/tmp", tempFolder], outside.path)) return USE_A_COMMAND;
  const base = roots.length > 1 ? "start with the name of a root:" : "are relative to the workspace,";
  return `Paths ${base} ${roots.join(", ")}`;
}
