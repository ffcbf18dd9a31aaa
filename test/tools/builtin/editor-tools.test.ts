import { join } from "node:path";
import { expect, test } from "vitest";
import { memoryEditor, project } from "./harness.ts";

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
