import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { displayPath, resolvePath } from "../../../src/tools/builtin/paths.ts";
import { memoryEditor, project } from "./harness.ts";

describe("what the model is told", () => {
  test("fits its budget, with editor tools only in an editor", () => {
    const { tools } = project({}, () => ({ editor: memoryEditor().port }));
    const specs = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    expect(JSON.stringify(specs).length).toBeLessThan(3800);
    const writers = tools.filter(({ readOnly }) => !readOnly).map(({ name }) => name);
    expect(writers).toEqual(["write_file", "edit_file", "rename_file", "delete_file"]);
    const editorOnly = tools.slice(project().tools.length).map(({ name }) => name);
    expect(editorOnly).toEqual(["list_roots", "open_file", "get_problems"]);
  });

  test("names each wrong argument and the right ones", async () => {
    const p = project();
    expect(await p.refusal("read_file", { file: "a", limit: 0 })).toBe(
      'Invalid arguments: there is no argument "file"; "path" is missing; "limit": Invalid value: ' +
        "Expected >=1 but received 0. Call read_file(path, offset?, limit?, column?) again.",
    );
    const edit = { path: "a", old_text: "a", new_text: "b", more_edits: [{ old_text: "c" }] };
    expect(await p.refusal("edit_file", edit)).toContain('"more_edits.0.new_text" is missing');
  });

  test("forgives nulls and quoted numbers, and leaves text alone", async () => {
    const p = project({ "5": "a\nb" });
    expect(await p.call("read_file", { path: "5", offset: "2", limit: null })).toBe("b");
  });
});

describe("paths", () => {
  const twoRoots = (root: string) => ({ roots: [join(root, "web"), join(root, "api")] });

  test("a name in two roots is offered in both, and only the chosen file changes", async () => {
    const p = project({ "web/index.ts": "web", "api/index.ts": "api", "api/only.ts": "only" }, twoRoots);
    expect(await p.call("list_files", { glob: "index.ts" })).toBe("web/index.ts\napi/index.ts");
    expect(await p.refusal("read_file", { path: "index.ts" })).toContain("web/index.ts, api/index.ts");
    expect(await p.refusal("write_file", { path: "new.ts", content: "" })).toContain(
      "web/new.ts, api/new.ts",
    );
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
});

describe("in an editor", () => {
  test("roots are listed and a file is opened at a line", async () => {
    const editor = memoryEditor();
    const p = project({ a: "" }, () => ({ editor: editor.port }));
    expect(await p.call("list_roots")).toBe(`. = ${p.root}`);
    await p.call("open_file", { path: "a", line: 7 });
    await p.refusal("open_file", { path: "absent" });
    expect(editor.revealed).toEqual([[join(p.root, "a"), 7]]);
  });

  test("problems come errors first, bounded, and not from sensitive or outside files", async () => {
    const editor = memoryEditor();
    const p = project({}, () => ({ editor: editor.port }));
    const add = (name: string, severity: "error" | "warning", message: string) =>
      editor.problems.push({ path: join(p.root, name), line: 3, severity, message });
    for (let n = 0; n < 5000; n++) add("lib/a.ts", "warning", "unused");
    add(".env", "error", "hunter2");
    add("../outside.ts", "error", "hunter2");
    add("src/b.ts", "error", "wrong type");
    expect(await p.call("get_problems", { path: "src" })).toBe("src/b.ts:3: error: wrong type");
    const all = await p.call("get_problems");
    expect(all).toMatch(/^src\/b.ts:3: error.*\[\d+ more were left out/s);
    expect(all).not.toContain("hunter2");
  });

  test("an edit's result ends with the errors that it caused", async () => {
    const editor = memoryEditor();
    const p = project({ "a.ts": "1" }, () => ({ editor: editor.port }));
    editor.comingErrors.push({ path: join(p.root, "a.ts"), line: 1, severity: "error", message: "No x." });
    expect(await p.edit("a.ts", "1", "x")).toBe(
      "Edited a.ts: 1 replacement.\nNew errors:\na.ts:1: error: No x.",
    );
  });
});
