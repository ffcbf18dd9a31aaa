import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { putObject } from "../../src/storage/checkpoints/objects.ts";
import { applyChanges } from "../../src/storage/checkpoints/restore.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";

// As on macOS and Windows: the file opens by one name, and is really called by another.
vi.mock("../../src/storage/real-path.ts", () => ({ realPath: (path) => path.replace("readme", "README") }));

test("a file is not brought back over one whose name differs only in letter case", () => {
  scratchHome();
  const path = join(scratchFolder({ "readme.md": "mine" }), "readme.md");
  const after = { kind: "file", hash: putObject("old"), mode: 0o644 };
  const faults = applyChanges([{ path, before: { kind: "absent" }, after }]);
  expect([faults.get(path), readFileSync(path, "utf8")]).toEqual([expect.stringContaining("case"), "mine"]);
});
