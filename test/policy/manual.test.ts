import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MOVED_BY, movedPaths } from "../../src/common/home-paths.ts";
import { PRESETS } from "../../src/common/modes.ts";
import { PROTECTED_HOME_PATHS, PROTECTED_PATHS } from "../../src/policy/protected.ts";
import * as sensitive from "../../src/policy/sensitive.ts";
import { permissionTable } from "../../src/policy/table.ts";

test("the manual's reference is the policy's own (update it with vitest -u)", async () => {
  const path = join(import.meta.dirname, "../../docs/permissions.md");
  const code = (names: readonly string[]) => names.map((name) => `\`${name}\``).join(", ");
  const stores = [...sensitive.SENSITIVE_HOME_PATHS, ...sensitive.REGISTRY_SETTINGS];
  const movers = Object.keys(MOVED_BY).filter((name) =>
    stores.some((store) => movedPaths(store, "", { [name]: "elsewhere" }).length > 0),
  );
  const tables = {
    "table.ts": [
      ["Effect", "Class", ...PRESETS],
      ...permissionTable().map(({ row, label, cells }) => [label, code([row]), ...cells]),
    ],
    "sensitive.ts": [
      ["Where", "Names"],
      ["Files anywhere", code(sensitive.SENSITIVE_NAMES)],
      ["Except", code(sensitive.SENSITIVE_NAME_EXCEPTIONS)],
      ["Folders anywhere", code(sensitive.SENSITIVE_FOLDER_NAMES)],
      ["In your home", code(stores)],
      ["Where a link there, or one of these variables, moves those", code(movers)],
    ],
    "protected.ts": [
      ["Where", "Paths"],
      ["In any project of the workspace", code(PROTECTED_PATHS)],
      ["In your home", code(PROTECTED_HOME_PATHS)],
    ],
  };
  let manual = readFileSync(path, "utf8");
  for (const [source, [heading, ...rows]] of Object.entries(tables)) {
    const table = [heading, heading.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`);
    const generated = new RegExp(`(?<=<!-- Generated from src/policy/${source}. -->\n\n)(\\|.*\n)*`);
    expect(manual).toMatch(generated);
    manual = manual.replace(generated, table.join(""));
  }
  await expect(manual).toMatchFileSnapshot(path);
});
