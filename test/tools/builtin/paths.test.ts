import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { displayPath, resolvePath } from "../../../src/tools/builtin/paths.ts";
import { project } from "./harness.ts";

const twoRoots = (root: string) => ({ roots: [join(root, "web"), join(root, "api")] });

test("a name in two roots is offered in both, and only the chosen file changes", async () => {
  const p = project({ "web/index.ts": "web", "api/index.ts": "api", "api/only.ts": "only" }, twoRoots);
  expect(await p.call("list_files", { glob: "index.ts" })).toBe("web/index.ts\napi/index.ts");
  expect(await p.refusal("read_file", { path: "index.ts" })).toContain("web/index.ts, api/index.ts");
  expect(await p.refusal("write_file", { path: "new.ts", content: "" })).toContain("web/new.ts, api/new.ts");
  expect(await p.call("read_file", { path: "only.ts" })).toBe("only");
  expect(await p.call("read_file", { path: "api/index.ts" })).toBe("api");
  await p.edit("api/index.ts", "api", "API");
  expect([p.text("web/index.ts"), p.text("api/index.ts")]).toEqual(["web", "API"]);
});

test("every spelling of an outside path is declared as what it is", async () => {
  const p = project({ "web/a": "", "api/a": "" }, twoRoots);
  const spellings = {
    "~/x": join(p.home, "x"),
    "../x": join(p.root, "x"),
    "api/../../x": join(p.root, "x"),
    [pathToFileURL(join(p.home, "a b")).href]: join(p.home, "a b"),
  };
  for (const [given, path] of Object.entries(spellings))
    expect((await p.prepare("read_file", { path: given })).effects).toEqual([{ kind: "read", path }]);
});

test("an edit is declared as a read too, before its file is looked at", async () => {
  const p = project();
  const { effects } = await p.prepare("edit_file", { path: "absent", old_text: "a", new_text: "b" });
  expect(effects.map(({ kind }) => kind)).toEqual(["write", "read"]);
});

test("a shown path leads back to its file, also when roots nest or share names", () => {
  const route = fc.array(fc.constantFrom("a", "b", "~", "c d"), { minLength: 1, maxLength: 3 });
  const roots = fc.uniqueArray(
    route.map((parts) => join("/w", ...parts)),
    { minLength: 1, maxLength: 4 },
  );
  const property = fc.property(roots, route, (roots, parts) => {
    for (const path of roots.flatMap((root) => [root, join(root, ...parts)]))
      expect(resolvePath(roots, displayPath(roots, path))).toBe(path);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
