import { join } from "node:path";
import { expect, test } from "vitest";
import { typedPath } from "../../src/hosts/cli/attachments.ts";
import { scratchHome } from "../support/scratch.ts";

test("a path is read as terminals drop it, and a missing one is refused", () => {
  const path = join(scratchHome({ "my (1).txt": "" }), "my (1).txt");
  const spellings = [path, `'${path}'`, `"${path}"`, path.replace(/[ ()\\]/g, "\\$&"), "~/my (1).txt"];
  expect(spellings.map(typedPath)).toEqual(Array(5).fill(path));
  for (const typed of ["", "~/other.txt"]) expect(() => typedPath(typed)).toThrow("no file");
});
