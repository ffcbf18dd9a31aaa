import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { context, memoryEditor, project } from "./harness.ts";

test("a deleted file or folder lies where the result says, and never replaces an earlier one", async () => {
  const p = project();
  const places: string[] = [];
  for (const content of ["first", "second"]) {
    writeFiles(p.root, { "old/a": content });
    places.push((await p.call("delete_file", { path: "old" })).split("recover it from ")[1] ?? "");
    expect(fs.existsSync(join(p.root, "old"))).toBe(false);
  }
  expect(places.map((place) => fs.readFileSync(join(place, "a"), "utf8"))).toEqual(["first", "second"]);
  expect(places[0]).toContain(join(p.home, ".local/share/chatmd/trash"));
});

test("deleting a link leaves its target, and counts as a write to the link's own folder", async () => {
  const p = project({ "real/a": "kept" });
  const outside = scratchFolder();
  fs.symlinkSync(join(p.root, "real"), join(outside, "link"));
  const call = await p.prepare("delete_file", { path: join(outside, "link") });
  expect(call.effects).toContainEqual({ kind: "write", path: outside });
  await call.run(context);
  expect(p.text("real/a")).toBe("kept");
});

test("a rename makes folders, reports both names and never overwrites", async () => {
  const p = project({ "a/x": "x", y: "y" });
  const { changedFiles } = await p.run("rename_file", { from: "a", to: "deep/b" });
  expect(changedFiles).toEqual([join(p.root, "a/x"), join(p.root, "deep/b/x")]);
  expect(await p.refusal("rename_file", { from: "y", to: "deep/b/x" })).toContain("exists");
  expect(await p.refusal("rename_file", { from: "deep", to: "deep/in" })).toContain("into itself");
  expect(await p.refusal("rename_file", { from: "gone", to: "z" })).toContain("does not exist");
  expect([p.text("deep/b/x"), p.text("y")]).toEqual(["x", "y"]);
});

test("a rename does not hide that a file changed since it was read", async () => {
  const p = project({ a: "one" });
  await p.call("read_file", { path: "a" });
  writeFiles(p.root, { a: "theirs" });
  await p.call("rename_file", { from: "a", to: "b" });
  expect(await p.refusal("write_file", { path: "b", content: "" })).toContain("changed since");
});

test("a folder's call declares everything inside it, under the old name and the new", async () => {
  const p = project({ "app/deep/.env": "", "app/hooks/pre-commit": "" });
  const at = (kind: string, name: string) => ({ kind, path: join(p.root, name) });
  expect((await p.prepare("delete_file", { path: "app" })).effects).toContainEqual(
    at("write", "app/deep/.env"),
  );
  expect((await p.prepare("rename_file", { from: "app", to: ".git" })).effects).toEqual(
    expect.arrayContaining([at("read", "app/deep/.env"), at("write", ".git/hooks/pre-commit")]),
  );
});

test("a folder outside the workspace is not looked into", async () => {
  const path = scratchFolder({ secret: "" });
  expect((await project().prepare("delete_file", { path })).effects).toEqual([{ kind: "write", path }]);
});

test("a file that appears after the verdict stops the call", async () => {
  const p = project({ "app/a": "" });
  const call = await p.prepare("delete_file", { path: "app" });
  writeFiles(p.root, { "app/.env": "key" });
  await expect(call.run(context)).rejects.toThrow("changed while");
  expect(p.text("app/.env")).toBe("key");
});

test("roots and files with unsaved changes stay", async () => {
  const editor = memoryEditor();
  const p = project({ "src/a": "" }, () => ({ editor: editor.port }));
  editor.buffers.set(join(p.root, "src/a"), "typed");
  expect(await p.refusal("delete_file", { path: "." })).toContain("root of the workspace");
  expect(await p.refusal("delete_file", { path: "src" })).toContain("src/a has unsaved changes");
  expect(await p.refusal("rename_file", { from: "src/a", to: "b" })).toContain("unsaved changes");
});
