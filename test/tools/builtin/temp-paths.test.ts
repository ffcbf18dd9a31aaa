import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { project } from "./harness.ts";

test.each(["$TMPDIR", `$\{TMPDIR}`, "/tmp"])("%s is the chat's temp folder for every read", async (temp) => {
  const p = project({}, () => ({ roots: ["/no/such/project"] }));
  writeFiles(p.workspace.tempFolder, { "out.txt": "hit" });
  expect(await p.call("read_file", { path: `${temp}/out.txt` })).toBe("hit");
  expect(await p.call("list_files", { path: temp })).toMatch(/out\.txt$/);
  expect(await p.call("search_files", { path: `${temp}/`, query: "hit" })).toMatch(/out\.txt:1:hit$/);
  for (const name of ["read_file", "list_files"])
    expect(await p.refusal(name, { path: `${temp}/none` })).toContain("does not exist");
});

test.each(["$TMPDIR/try.py", "$HOME/try.py", `$\{OUT}/try.py`, "%TEMP%/try.py"])(
  "no folder is made for the variable in %s",
  async (path) => {
    const p = project({ f: "" });
    expect(await p.refusal("write_file", { path, content: "" })).toContain("here-document");
    expect(await p.refusal("rename_file", { from: "f", to: path })).toContain("here-document");
    expect(readdirSync(p.root)).toEqual(["f"]);
  },
);

test("a name may still start with a dollar sign", async () => {
  const p = project();
  for (const path of ["$id.tsx", "routes/$id/a.tsx", "./$id/a.tsx", "$id/b.tsx"])
    expect(await p.call("write_file", { path, content: "" })).toMatch(/^Created/);
});
