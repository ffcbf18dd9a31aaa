import { expect, test } from "vitest";
import { todosOf } from "../../src/agent/todos.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { typedArguments } from "../../src/common/typed-arguments.ts";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says } from "../support/model-server.ts";
import { ASKED, READ_A } from "./support.ts";

async function play(steps, options = {}) {
  const project = await engineProject({ chat: ASKED, script: [...steps, says("Done.")], ...options });
  return { ...project, outcome: await project.run() };
}

const TEXT = { settings: { selectedConfig: "text" } };

function written(name, params) {
  const tags = Object.entries(params).map(
    ([key, value]) => `<cmd:param name="${key}">${value}</cmd:param>\n`,
  );
  return says(`<cmd:tool_call>\n<cmd:tool_name>${name}</cmd:tool_name>\n${tags.join("")}</cmd:tool_call>`);
}

test.each([
  ["edit_file", { path: "f", old_text: "a", new_text: null }],
  ["write_file", { path: "f", content: ["<one>", "two\n"] }],
  ["write_file", { path: "f", content: { a: 1 } }],
  ["write_file", { path: "f", content: 1.5 }],
  ["run_command", { command: ["bash", "-lc", "ls"] }],
])("a native %s %j is not taken for text, and the file keeps its types", async (name, input) => {
  const project = await play([calls(name, input)], { files: { f: "a" } });
  expect(project.results()).toEqual([expect.stringContaining("Invalid arguments")]);
  expect(project.blocks()[1].calls).toEqual([{ name, arguments: input }]);
  expect(project.read("f")).toBe("a");
});

test("a native object is a JSON file's content, and text that looks like JSON stays text", async () => {
  const writes = { "a.json": { a: 1 }, b: "null", c: 5 };
  const project = await play([
    reply(...Object.entries(writes).map(([path, content]) => calls("write_file", { path, content }))),
  ]);
  expect(Object.keys(writes).map((path) => project.read(path))).toEqual(['{\n  "a": 1\n}\n', "null", "5"]);
});

test.each([
  ["        return 1", "    return 2", "if a:\n    return 2\n"],
  ["\n        return 1\n", "\n    return 2\n  ", "if a:\n    return 2\n"],
  ["1", "null", "if a:\n        return null\n"],
  [" 1", " [1,  2]", "if a:\n        return [1,  2]\n"],
])("in the text protocol, %j becomes %j with its spaces", async (old_text, new_text, after) => {
  const files = { f: "if a:\n        return 1\n" };
  const project = await play([written("edit_file", { path: " f ", old_text, new_text })], { ...TEXT, files });
  expect(project.read("f")).toBe(after);
});

test.each([
  ["\n  a\n", "  a\n"],
  ["a\n", "a\n"],
  ["a", "a"],
  ['\n{\n\t"a": 1.0\n}\n', '{\n\t"a": 1.0\n}\n'],
])("in the text protocol, the content %j is written as %j", async (content, after) => {
  const project = await play([written("write_file", { path: "\nf\n", content })], TEXT);
  expect(project.read("f")).toBe(after);
});

test.each(["        5", "[]", "null", "[1,  2]"])(
  "in the text protocol, %j is text under another agent's name too",
  async (new_string) => {
    const call = written("edit_file", { file_path: "\n  5\n", old_string: "  a", new_string });
    const project = await play([call], { ...TEXT, files: { 5: "(\n  a\n)" } });
    expect(project.read("5")).toBe(`(\n${new_string}\n)`);
  },
);

test("in the text protocol, only a text body keeps its spaces", async () => {
  const params = { kind: "\n    bug\n  ", query: " a b ", oldText: "  a", script: "\n  a\n  b\n" };
  const project = await play([written("s.echo", params)], TEXT);
  expect(project.blocks()[1].calls[0].arguments).toEqual({
    kind: "bug",
    query: "a b",
    oldText: "  a",
    script: "  a\n  b",
  });
});

test.each(["1.0", "1e3", "1e20", "-0", "7"])(
  "the number %s for a text keeps its spelling",
  async (number) => {
    const more_edits = `[{"old_text":"b","new_string":${number}}]`;
    const json = `{"path":"f","old_text":"a","new_text":${number},"more_edits":${more_edits}}`;
    const params = { path: "f", old_text: "a", new_text: number, more_edits };
    const files = { f: "a b" };
    expect((await play([calls("edit_file", json)], { files })).read("f")).toBe(`${number} ${number}`);
    expect((await play([written("edit_file", params)], { ...TEXT, files })).read("f")).toBe(
      `${number} ${number}`,
    );
  },
);

test("an integer too long for a number never reaches a tool as another one", async () => {
  const id = "12345678901234567890";
  const project = await play([written("s.echo", { filter: `{"id":${id}}` })], TEXT);
  expect(project.blocks()[1].calls[0].arguments).toEqual({ filter: `{"id":${id}}` });
  const schema = { properties: { id: { type: "integer" } } };
  expect(typedArguments({ name: "s.get", arguments: { id } }, schema)).toEqual({ id });
});

test.each(["1e20", "100000000000000000000"])("a native %s is read back from JSON", async (number) => {
  const project = await play([calls("read_file", `{"path":1.5,"offset":${number}}`)]);
  expect(project.blocks()[1].calls[0].arguments).toEqual({ path: 1.5, offset: 1e20 });
  expect(project.results()).toEqual([expect.stringContaining("Invalid arguments")]);
});

test("a number's spelling alone does not turn a call's params into JSON", async () => {
  const project = await play([calls("read_file", '{"path":"f","offset":2.0}')], { files: { f: "a\nb" } });
  expect(project.text()).toContain('<cmd:param name="offset">2</cmd:param>');
});

test("the gate judges an argument under its other name, and a refusal says where paths start", async () => {
  const project = await play(
    [
      reply(
        calls("read_file", { file_path: ".env" }),
        calls("read_file", { path: "/workspace/a.py" }),
        calls("write_file", { path: "/tmp/chatmd-never-written.py", content: "" }),
        calls("run_command", { command: "echo hi", description: "Greets" }),
      ),
    ],
    { files: { ".env": "KEY=1" } },
  );
  expect(project.results()).toEqual([
    expect.stringMatching(/refused.*sensitive/),
    expect.stringContaining(`Paths are relative to the workspace, ${project.root}`),
    expect.stringMatching(/refused.*here-document/),
    expect.stringMatching(/^hi/),
  ]);
});

test("todos in another agent's words are kept", async () => {
  const todos = [
    { step: "a", state: "completed" },
    { id: "2", content: "b", status: "pending" },
  ];
  const project = await play([calls("update_todos", { todos })]);
  expect(todosOf(parseChat(project.text()))).toEqual([
    { step: "a", state: "done" },
    { step: "b", state: "waiting" },
  ]);
});

test("each malformed call gets its own error, and different ones do not pause the run", async () => {
  const texts = ["{'path': 'a'}", '{"path":"a",}', '"a"', '{"offset":12345678901234567890}'];
  const project = await play(texts.map((text) => calls("read_file", text)));
  expect(project.outcome).toBe("done");
  expect(project.results()).toEqual(
    ["position 1", "position 12", "Send one object", "15 digits"].map((fault) =>
      expect.stringContaining(fault),
    ),
  );
});

test("failures in one reply count once, since the model has read none of them", async () => {
  const failing = Array.from({ length: 4 }, () => calls("read_file", { path: "none" }));
  expect((await play([reply(...failing)])).outcome).toBe("done");
  expect((await play(failing)).outcome).toBe("paused");
});

const JSON_CALL = '{"name": "read_file", "arguments": {"path": "a.txt"}}';

test.each([
  [`Reading.\n<tool_call>\n${JSON_CALL}\n</tool_call>\n`, 1],
  ["<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>", 1],
  [`[TOOL_CALLS][${JSON_CALL}]`, 1],
  [JSON_CALL, 1],
  [READ_A, 1],
  [`Qwen writes:\n\`\`\`\n<tool_call>${JSON_CALL}</tool_call>\n\`\`\`\nSee <b>above</b>`, 0],
  [`<tool_call>${JSON_CALL}</tool_call> is how Qwen writes one.`, 0],
])("a reply of %j runs nothing, and gives %i warnings", async (text, count) => {
  const project = await play([says(text)]);
  expect(project.results()).toEqual([]);
  expect(project.warnings()).toEqual(Array(count).fill(expect.stringContaining('"toolProtocol": "text"')));
});
