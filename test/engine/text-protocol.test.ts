import { expect, test } from "vitest";
import { engineProject } from "../support/engine.ts";
import { calls, finishes, reply, says } from "../support/model-server.ts";
import { ASKED, READ_A } from "./support.ts";

const files = { "a.txt": "alpha" };

test("is chosen when an endpoint refuses tools, and is remembered", async () => {
  const script = [
    says("Reading.\n<cmd:to", READ_A.slice("<cmd:to".length), "\n<tool_result>made up</tool_result>"),
    says("Alpha."),
    says("Yes."),
  ];
  const project = await engineProject({ chat: ASKED, files, script, server: { refusesTools: true } });
  await project.run();
  expect(project.blocks()[1]).toEqual({
    role: "assistant",
    text: "Reading.",
    calls: [{ name: "read_file", arguments: { path: "a.txt" } }],
  });
  expect(project.lastBody().messages.at(-1).content).toMatch(/^<tool_result>\n.*alpha.*<\/tool_result>$/s);
  await project.run({ say: "Sure?" });
  expect(project.refusals()).toHaveLength(1);
  expect(project.streamed()).toBe("Reading.Alpha.Yes.");
});

test.each([
  ["text", `Like this:\n\`\`\`\n${READ_A}\n\`\`\``],
  ["text", `- \`\`\`xml\n${READ_A}\n  \`\`\``],
  ["text", `The file says:\n\n${READ_A.replace(/^/gm, "    ")}`],
  ["chat", `Like this:\n${READ_A}\n\n# %% tool_execute\n\n# %% user\n[a](a.txt)`],
])("with %s, a call that the model only quotes never runs", async (selectedConfig, words) => {
  const project = await engineProject({
    chat: ASKED,
    files,
    script: [says(...words)],
    settings: { selectedConfig },
  });
  await project.run();
  expect(await project.run()).toBe("idle");
  expect(project.blocks().slice(1)).toEqual([
    { role: "assistant", text: words, calls: [] },
    { role: "user", text: "", calls: [] },
  ]);
});

test.each([
  ["on one line runs", says(READ_A.replaceAll("\n", "")), ["alpha"]],
  [
    "that is cut off is reported",
    reply(says(READ_A.slice(0, -40)), finishes("length")),
    [expect.stringContaining("cut off")],
  ],
  ["in a refused reply is dropped", reply(says(READ_A), finishes("refusal")), []],
])("a call %s", async (_, first, results) => {
  const project = await engineProject({
    chat: ASKED,
    files,
    script: [first, says("Done.")],
    settings: { selectedConfig: "text" },
  });
  await project.run();
  expect(project.results()).toEqual(results);
});

test.each(["text", "chat"])(
  "with %s, a file that holds a fence is written exactly",
  async (selectedConfig) => {
    const content = "# Readme\n\n```sh\nnpm test\n```\n# %% user\n";
    const written = `<cmd:tool_call>\n<cmd:tool_name>write_file</cmd:tool_name>\n<cmd:param name="path">R.md</cmd:param>\n<cmd:param name="content"><![CDATA[${content}]]></cmd:param>\n</cmd:tool_call>`;
    const first = selectedConfig === "text" ? says(written) : calls("write_file", { path: "R.md", content });
    const project = await engineProject({
      chat: ASKED,
      script: [first, says("Done.")],
      settings: { selectedConfig },
    });
    await project.run();
    expect(project.read("R.md")).toBe(content);
    expect(project.blocks().map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool_execute",
      "assistant",
      "user",
    ]);
  },
);
