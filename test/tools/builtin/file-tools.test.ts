import { expect, test } from "vitest";
import { memoryEditor, project } from "./harness.ts";

test("what the model is told fits its budget, with editor tools only in an editor", () => {
  const { tools } = project({}, () => ({ editor: memoryEditor().port }));
  const specs = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(JSON.stringify(specs).length).toBeLessThan(3800);
  const writers = tools.filter(({ readOnly }) => !readOnly).map(({ name }) => name);
  expect(writers).toEqual(["write_file", "edit_file", "rename_file", "delete_file"]);
  const editorOnly = tools.slice(project().tools.length).map(({ name }) => name);
  expect(editorOnly).toEqual(["list_roots", "open_file", "get_problems"]);
});

test("a refusal names each wrong argument and the right ones", async () => {
  const p = project();
  expect(await p.refusal("read_file", { file: "a", limit: -2 })).toBe(
    'Invalid arguments: there is no argument "file"; "path" is missing; "limit": Invalid value: ' +
      "Expected >=1 but received -2. Call read_file(path, offset?, limit?, column?) again.",
  );
  const edit = { path: "a", old_text: "a", new_text: "b", more_edits: [{ old_text: "c" }] };
  expect(await p.refusal("edit_file", edit)).toContain('"more_edits.0.new_text" is missing');
});

test("nulls and quoted numbers are accepted, and text is left alone", async () => {
  const p = project({ "5": "a\nb" });
  expect(await p.call("read_file", { path: "5", offset: "2", limit: null })).toBe("b");
});

test.each([
  ["read_file", { path: "f.txt", offset: 0, column: 0, limit: 0 }, "a\nb"],
  ["read_file", { file_path: "f.txt", offset: "", limit: "-1" }, "a\nb"],
  ["list_files", { recursive: true, pattern: "*.txt" }, "f.txt"],
  ["search_files", { pattern: "B", ignore_case: "True", regex: "False" }, "f.txt:2:b"],
  [
    "edit_file",
    { path: "f.txt", old_string: "a", new_string: 1, more_edits: "" },
    "Edited f.txt: 1 replacement.",
  ],
  [
    "edit_file",
    {
      path: "f.txt",
      old_text: "a",
      new_text: "c",
      more_edits: [
        { old_string: "b", new_string: "d", replace_all: null },
        { old_text: "c", new_text: "e", replace_all: "false" },
      ],
    },
    "Edited f.txt: 3 replacements.",
  ],
])("a harmless habit costs no step: %s %j", async (name, input, result) => {
  expect(await project({ "f.txt": "a\nb" }).call(name, input)).toBe(result);
});

const EDIT = { path: "f", old_text: "a", new_text: "b" };

test.each([
  ["edit_file", { ...EDIT, more_edits: [{ ...EDIT, path: "g" }] }, 'no argument "more_edits.0.path"'],
  ["edit_file", { ...EDIT, file_path: "g" }, 'no argument "file_path"'],
  ["read_file", { path: "f", offset: -1 }, '"offset"'],
  ["delete_file", { path: "f", recursive: false }, 'no argument "recursive"'],
  ["write_file", { path: "f", content: { a: 1 } }, '"content"'],
])("what could change a call's meaning is refused: %s %j", async (name, input, fault) => {
  const p = project({ f: "aa" });
  expect(await p.refusal(name, input)).toContain(fault);
  expect(p.text("f")).toBe("aa");
});
