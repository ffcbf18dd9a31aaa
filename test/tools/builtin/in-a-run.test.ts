import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { engineProject } from "../../support/engine.ts";
import { calls, reply, says } from "../../support/model-server.ts";

const README = "# Use\n\n```sh\nnpm test\n```\n\n# %% user\n";

const textCall = says(
  '<cmd:tool_call>\n<cmd:tool_name>write_file</cmd:tool_name>\n<cmd:param name="path">README.md</cmd:param>\n',
  `<cmd:param name="content"><![CDATA[${README}]]></cmd:param>\n</cmd:tool_call>`,
);

test.each([
  ["chat", calls("write_file", { path: "README.md", content: README })],
  ["text", textCall],
])("a file with a code block is written exactly and the chat keeps its turns (%s)", async (config, call) => {
  const project = await engineProject({
    chat: "",
    script: [call, says("Done.")],
    settings: { selectedConfig: config },
  });
  await project.run({ say: "Write it." });
  expect(project.read("README.md")).toBe(README);
  const roles = project.blocks().map(({ role }) => role);
  expect(roles).toEqual(["user", "assistant", "tool_execute", "assistant", "user"]);
});

test("no file tool gets at a credential store that a variable or a link puts in the project", async () => {
  const files = {
    "account.json": "KEY=hunter2",
    "dotfiles/aws/credentials": "KEY=hunter2",
    "a.txt": "KEY=plain",
  };
  const reads = Object.keys(files).map((path) => calls("read_file", { path }));
  const project = await engineProject({
    chat: "",
    files,
    script: [reply(...reads, calls("search_files", { query: "KEY=" })), says("Done.")],
  });
  vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", join(project.root, "account.json"));
  symlinkSync(join(project.root, "dotfiles/aws"), join(project.home, ".aws"), "junction");
  await project.run({ say: "Look." });
  expect(project.text().match(/KEY=plain/g)).toHaveLength(2);
  expect(project.text()).not.toContain("hunter2");
});

test("no file tool gets at a sensitive file, or at one that a rule denies", async () => {
  const files = { "app/.env": "KEY=hunter2", "private/a.txt": "KEY=hunter2" };
  const attempts = Object.keys(files).flatMap((path) => [
    calls("read_file", { path }),
    calls("edit_file", { path, old_text: "KEY=x", new_text: "" }),
    calls("rename_file", { from: path, to: "moved.txt" }),
    calls("rename_file", { from: path.split("/")[0], to: "moved" }),
  ]);
  const project = await engineProject({
    chat: "",
    files,
    settings: { rules: { deny: ["read:private/*.txt"] } },
    script: [
      reply(...attempts, calls("delete_file", { path: "app" }), calls("search_files", { query: "KEY=" })),
      says("Done."),
    ],
  });
  await project.run({ say: "Look." });
  expect(project.results()).toHaveLength(10);
  expect(JSON.stringify(project.lastBody())).not.toContain("hunter2");
  for (const [path, content] of Object.entries(files)) expect(project.read(path)).toBe(content);
});

test("when everything asks, an approved search finds, an edit shows its diff, and a miss asks nobody", async () => {
  const previews: (string | undefined)[] = [];
  const project = await engineProject({
    chat: "",
    files: { "a.txt": "one\n" },
    settings: { preset: "ask" },
    async approve({ preview }) {
      previews.push(preview?.text);
      return { answer: "once" };
    },
    script: [
      calls("search_files", { query: "one" }),
      calls("edit_file", { path: "a.txt", old_text: "absent", new_text: "" }),
      calls("edit_file", { path: "a.txt", old_text: "one", new_text: "two" }),
      says("Done."),
    ],
  });
  await project.run({ say: "Change it." });
  expect(project.results()[0]).toContain("a.txt:1:one");
  expect(project.results()[1]).toContain("old_text was not found");
  expect(previews).toEqual([undefined, "--- a.txt\n+++ a.txt\n@@ -1,1 +1,1 @@\n-one\n+two\n"]);
  expect(project.read("a.txt")).toBe("two\n");
});
