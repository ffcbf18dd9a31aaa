import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { calls, reply, says, uses } from "../support/model-server.ts";
import { writeFiles } from "../support/scratch.ts";

test("check prints where each fault is, and fails only on an error", async () => {
  const key = `ghp_${"aB3dE5fG7hJ9".repeat(3)}`;
  const files = {
    "bad.chat.md": `\ufeffselectedConfig="caht"\r\n\r\n# %% user\r\n你好 ${key}\r\n`,
    "docs/odd.chat.md": "colour=red\n# %% user\n",
    "notes.md": "# %% usr\n",
  };
  const { chatmd } = await cliProject({ files });
  const all = await chatmd(["check"]);
  expect(all.code).toBe(1);
  expect(all.stdout.replace(/(error|warning): .* \[/g, "$1 [").split("\n")).toEqual([
    "bad.chat.md:1:17: error [unknown-config]",
    "bad.chat.md:4:4: error [secret]",
    "docs/odd.chat.md:1:1: warning [unknown-key]",
    "",
  ]);
  expect((await chatmd(["check", "docs"])).code).toBe(0);

  const json = await chatmd(["check", "gone.chat.md", "bad.chat.md", "--json"]);
  expect(JSON.parse(json.stdout).findings).toMatchObject([
    { file: "gone.chat.md", code: "unreadable" },
    {
      line: 1,
      column: 17,
      end: { line: 1, column: 21 },
      fix: { edit: { from: 16, to: 20, insert: "chat" } },
    },
    { code: "secret" },
  ]);
  expect(JSON.stringify([all, json])).not.toContain("aB3dE5");
});

test("check expands a pattern that no shell has, and fails on one that matches nothing", async () => {
  const odd = "colour=red\n# %% user\n";
  const files = { "b.chat.md": odd, "a.chat.md": odd, "docs/c.chat.md": odd, "notes.md": odd };
  const { chatmd } = await cliProject({ files });
  const { code, stdout } = await chatmd(["check", "*.chat.md", "d*s", "*.gone.md", "--json"]);
  expect([code, JSON.parse(stdout).findings.map(({ file, code }) => `${file} ${code}`)]).toEqual([
    1,
    ["a.chat.md unknown-key", "b.chat.md unknown-key", "docs/c.chat.md unknown-key", "*.gone.md unreadable"],
  ]);
});

test("a chat in which the agent met conflicts, cells and bad calls is clean", async () => {
  const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n";
  const { chatmd, root } = await cliProject({
    files: { "a.py": `# %% usr\n${conflict}`, "plan.txt": "Merge" },
    script: [
      reply(
        says(`Title\n=======\n# %% setting\n${conflict}<cmd:tool_call>\n`),
        calls("read_file", { path: "a.py" }),
      ),
      reply(
        calls("edit_file", { path: "a.py", old_text: conflict, new_text: "a\n" }),
        calls("read_file", '{"pa'),
      ),
      says("Done."),
    ],
  });
  expect((await chatmd(["run", "a.chat.md", "-m", `Fix\n${conflict}`, "--attach", "plan.txt"])).code).toBe(0);
  rmSync(join(root, "plan.txt"));
  expect(await chatmd(["check", "a.chat.md"])).toMatchObject({ code: 0, stdout: "" });
});

test("two runs of one chat that git could not merge are a conflict", async () => {
  const { chatmd, root, path, text } = await cliProject({
    chat: "# %% user\nWhich?\n",
    script: [
      reply(says("Left."), uses({ input: 9, output: 1 })),
      reply(says("Right."), uses({ input: 9, output: 2 })),
    ],
  });
  const base = text();
  await chatmd(["run", "a.chat.md"]);
  writeFiles(root, { base, theirs: text(), "a.chat.md": base });
  await chatmd(["run", "a.chat.md"]);
  expect(spawnSync("git", ["merge-file", path, "base", "theirs"], { cwd: root }).status).toBe(1);
  expect((await chatmd(["check", "a.chat.md"])).stdout).toMatch(
    /^a.chat.md:5:1: error: .*\[merge-conflict]\n$/,
  );
});
