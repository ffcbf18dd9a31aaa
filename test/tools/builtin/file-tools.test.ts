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
  expect(await p.refusal("read_file", { file: "a", limit: 0 })).toBe(
    'Invalid arguments: there is no argument "file"; "path" is missing; "limit": Invalid value: ' +
      "Expected >=1 but received 0. Call read_file(path, offset?, limit?, column?) again.",
  );
  const edit = { path: "a", old_text: "a", new_text: "b", more_edits: [{ old_text: "c" }] };
  expect(await p.refusal("edit_file", edit)).toContain('"more_edits.0.new_text" is missing');
});

test("nulls and quoted numbers are accepted, and text is left alone", async () => {
  const p = project({ "5": "a\nb" });
  expect(await p.call("read_file", { path: "5", offset: "2", limit: null })).toBe("b");
});
