import { cpSync, existsSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { dataFolder } from "../../src/storage/folders.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, hangs, reply, says } from "../support/model-server.ts";
import { ASKED, COUNT, keptAside, soon, whileAsking } from "./support.ts";

describe("no effect that the file does not ask for", () => {
  test.each([
    ["edited", ({ path, text }) => writeFileSync(path, text().replace(">a.txt<", ">other.txt<")), "edited"],
    ["checked out", ({ path }) => writeFileSync(path, ASKED), "edited"],
    ["renamed", ({ path }) => renameSync(path, `${path}.old`), "does not exist"],
  ])("a chat that is %s on disk while its call waits", async (_, act, ending) => {
    const { outcome, root } = await whileAsking(act);
    expect([outcome, existsSync(join(root, "a.txt"))]).toEqual([expect.stringContaining(ending), false]);
  });

  test("a call that is edited in an editor while it waits", async () => {
    const edit = async ({ buffer }) => {
      await soon(() => expect(buffer.text).toContain(">a.txt<"));
      buffer.type(">a.txt<", ">b.txt<");
    };
    const { outcome, root } = await whileAsking(edit, { inBuffer: true });
    expect([outcome, readdirSync(root)]).toEqual(["edited", ["a.chat.md"]]);
  });

  test("a result that is undone while the same call waits again", async () => {
    const undo = async ({ buffer, question }) => {
      if (question !== 2) return;
      await soon(() => expect(buffer.text).toContain("<tool_result>"));
      buffer.type(buffer.text.slice(buffer.text.indexOf("\n# %% tool_execute")), "");
    };
    const project = await whileAsking(undo, { inBuffer: true, script: [reply(COUNT, COUNT), says("Done.")] });
    expect([project.outcome, project.read("runs")]).toEqual(["edited", "x\n"]);
  });

  test.each([
    ["renamed", "mv a.chat.md b.chat.md"],
    ["checked out", "cp a.chat.md b.chat.md; echo '# %% user' > a.chat.md"],
  ])("a chat that is %s while its call runs, and is resumed as it was", async (_, command) => {
    const script = [calls("run_command", { command: `echo x >> runs; ${command}` }), says("Done.")];
    const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
    await project.run().catch(() => {});
    expect(await project.run({ file: diskChatFile(join(project.root, "b.chat.md")) })).toBe("done");
    expect([project.read("runs"), project.read("b.chat.md")]).toEqual([
      "x\n",
      expect.stringContaining("Error: interrupted"),
    ]);
  });

  test("a keystroke that overtakes a result", async () => {
    const script = [COUNT, hangs(), says("Done.")];
    const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
    const buffer = bufferOver(project.path);
    const apply = async (edit) => {
      if (!edit.insert.includes("<tool_result>") || project.warnings().length > 0) return buffer.apply(edit);
      await soon(() => expect(project.server.requests).toHaveLength(2));
      if (edit.insert.includes("interrupted")) return buffer.apply(edit);
      buffer.edit(buffer.text.length - 1, 1, "");
      return "stale";
    };
    expect(await project.run({ file: { ...buffer, apply } })).toBe("edited");
    expect(keptAside(project)[0]).toContain("<tool_result>");
    expect(await project.run()).toBe("done");
    expect([project.read("runs"), project.results()]).toEqual([
      "x\n",
      [expect.stringContaining("interrupted")],
    ]);
  });
});

test.each([
  ["its reply is edited", ({ path, text }) => writeFileSync(path, text().replace("Counting.", "Edited."))],
  [
    "a copy of its chat has been run",
    ({ root, path, run }) => {
      cpSync(path, join(root, "copy.chat.md"));
      return run({ file: diskChatFile(join(root, "copy.chat.md")) });
    },
  ],
])("a call that began before a crash is not run again after %s", async (_, act) => {
  const slow = calls("run_command", { command: "echo x >> runs; [ -e crashed ] || sleep 30" });
  const script = [reply(says("Counting."), slow), says("Done."), says("Done.")];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const run = project.run();
  await soon(() => project.read("runs"));
  // What a kill would leave is copied, and put back once the run has ended.
  const crashed = join(project.root, "crashed");
  const text = project.text();
  const records = [stateFolder(project.path), join(dataFolder(), "unanswered")];
  for (const [index, folder] of records.entries()) cpSync(folder, `${crashed}/${index}`, { recursive: true });
  project.cancel();
  await run;
  for (const [index, folder] of records.entries()) cpSync(`${crashed}/${index}`, folder, { recursive: true });
  writeFileSync(project.path, text);

  await act(project);
  expect(await project.run()).toBe("done");
  expect([project.read("runs"), project.results()]).toEqual([
    "x\n",
    [expect.stringContaining("interrupted")],
  ]);
});
