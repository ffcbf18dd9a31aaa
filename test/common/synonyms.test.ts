import { expect, test } from "vitest";
import { ownArguments } from "../../src/common/synonyms.ts";

test.each([
  ["list_files", { pattern: "a", file_path: "b", path: null }, { glob: "a", path: "b" }],
  ["search_files", { pattern: "a", query: "b" }, { pattern: "a", query: "b" }],
  ["write_file", { content: { file_path: null } }, { content: { file_path: null } }],
  [
    "update_todos",
    { todos: [{ content: "pending", status: "pending" }] },
    { todos: [{ step: "pending", state: "waiting" }] },
  ],
  ["server.read_file", { file_path: "a" }, { file_path: "a" }],
])("%s reads %j as %j", (name, input, own) => expect(ownArguments(name, input)).toEqual(own));
