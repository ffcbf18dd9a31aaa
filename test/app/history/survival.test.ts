import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { listChats } from "../../../src/app/history/list.ts";
import { recoverChat, withUnsaved } from "../../../src/app/history/unsaved.ts";
import { userBlock } from "../../../src/chat/blocks.ts";
import { recoveryCopyOf } from "../../../src/storage/chat-state.ts";
import { diskChatFile, readChatText } from "../../../src/storage/disk-file.ts";
import { cliProject } from "../../support/cli.ts";
import { bufferOver, engineProject } from "../../support/engine.ts";
import { calls, hangs, pause, reply, says, thinks } from "../../support/model-server.ts";

const ASKED = "# %% user\nPing\n\n# %% assistant\n";
const soon = (check) => vi.waitFor(check, 20_000);

test("growth is appended; a rewrite replaces the file, keeps its mode and leaves a recovery copy", async () => {
  const { path, root, text } = await engineProject({ chat: ASKED });
  const before = statSync(path);
  const file = diskChatFile(path);
  file.open(() => {});
  await file.apply({ from: ASKED.length, to: ASKED.length, insert: "Pong" });
  expect(statSync(path).ino).toBe(before.ino);
  await file.apply({ from: 10, to: 14, insert: "Hi" });
  expect(text()).toBe(`${ASKED.replace("Ping", "Hi")}Pong`);
  expect(statSync(path).ino).not.toBe(before.ino);
  expect([statSync(path).mode, readdirSync(root)]).toEqual([before.mode, ["a.chat.md"]]);
  expect(readFileSync(recoveryCopyOf(path), "utf8")).toBe(`${ASKED}Pong`);
  writeFileSync(path, Buffer.of(0xff, 0x28, 0x28));
  expect(() => readChatText(path)).toThrow(recoveryCopyOf(path));
});

test("a chat that is cut off at any byte is listed beside the others, opens and goes on", async () => {
  const script = [reply(thinks("想"), says("读😀"), calls("read_file", { path: "文.txt" })), says("好")];
  const files = { "文.txt": "内容", "b.chat.md": userBlock("B"), "c.chat.md": userBlock("C") };
  const project = await engineProject({ chat: ASKED, script, files });
  await project.run();
  const whole = readFileSync(project.path);
  const isMidCharacter = (length: number) => whole[length] >> 6 === 2;
  for (let length = ASKED.length; length < whole.length; length++) {
    if (length % 9 !== 0 && !isMidCharacter(length)) continue;
    writeFileSync(project.path, whole.subarray(0, length));
    const survived = readChatText(project.path);
    expect(whole.toString().startsWith(survived) && Buffer.byteLength(survived) > length - 4).toBe(true);
    if (length % 45 === 0 || isMidCharacter(length)) {
      const { chats } = await listChats([project.root], {});
      expect(chats.map(({ title, problem }) => problem ?? title).sort()).toEqual(["B", "C", "Ping"]);
    }
    project.server.add(says("Going on."));
    expect(await project.run({ resume: true })).toBe("done");
    expect(project.blocks().findLast(({ text }) => text).text, project.text()).toContain("Going on.");
    expect(project.text()).not.toContain("\ufffd");
  }
  expect(project.refusals()).toEqual([]);
});

test("what an editor has not saved is seen by a watcher, and put back on opening without a run", async () => {
  const script = [reply(says("Counting."), calls("run_command", { command: "echo x >> runs; sleep 60" }))];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const buffer = bufferOver(project.path);
  let dead = false;
  const file = {
    ...buffer,
    apply: (edit) => (dead ? new Promise(() => {}) : buffer.apply(edit)),
    save: () => Promise.reject(new Error("never saved")),
  };
  void project.run({ file });
  await soon(() => expect(project.read("runs")).toBe("x\n"));
  expect(withUnsaved(project.path, project.text())).toBe(buffer.text);
  const warnings = [];
  await recoverChat(diskChatFile(project.path), (message) => warnings.push(message));
  expect(project.text()).toBe(ASKED);

  dead = true;
  rmSync(join(project.root, ".a.chat.md.lock"));
  for (const _ of [1, 2]) await recoverChat(diskChatFile(project.path), (message) => warnings.push(message));
  expect(project.blocks().map(({ text }) => text)).toEqual([
    "Ping",
    "Counting.",
    expect.stringContaining("interrupted"),
  ]);
  expect([warnings.length, project.server.requests.length, project.read("runs")]).toEqual([1, 1, "x\n"]);
});

test.each([
  ["added", (buffer) => buffer.edit(buffer.text.length, 0, "ing\n\n# %% assistant\n")],
  ["changed", (buffer) => buffer.type("Ping", "Pong?\n\n# %% assistant\n")],
])("a question that was %s in the editor and never saved comes back with its reply", async (_, type) => {
  const project = await engineProject({ chat: "# %% user\nPing", script: [says("Answer.")] });
  const buffer = bufferOver(project.path);
  type(buffer);
  const file = { ...buffer, save: () => Promise.reject(new Error("never saved")) };
  await expect(project.run({ file })).rejects.toThrow("never saved");
  await recoverChat(diskChatFile(project.path), () => {});
  expect(project.text()).toBe(buffer.text);
});

test.each([
  ["deleted", rmSync],
  ["renamed", (path) => renameSync(path, `${path}.old`)],
])("a chat that is %s while a tool runs stops the run, and the result is kept", async (_, act) => {
  const command = "touch began; while [ ! -e go ]; do sleep 0.02; done; echo precious";
  const script = [calls("run_command", { command })];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const run = project.run();
  await soon(() => project.read("began"));
  act(project.path);
  writeFileSync(join(project.root, "go"), "");
  await expect(run).rejects.toThrow("moved or deleted");
  expect(readFileSync(/kept in (.+)/.exec(project.warnings()[0])[1], "utf8")).toContain("precious");
  expect(readdirSync(project.root)).not.toContain("a.chat.md");
});

test("a second terminal is kept out, watches live, and takes over from a holder that stops cleanly", async () => {
  const project = await cliProject({ chat: ASKED });
  const watcherHas = (text: string) => soon(() => expect(watcher.output.stdout).toContain(text));
  project.server.add(
    reply(
      says("one"),
      pause(() => watcherHas("one")),
      says(" two"),
      hangs(),
    ),
    says(" three"),
  );
  let watcher = { output: { stdout: "" } };
  const holder = project.start(["run", "a.chat.md"]);
  await soon(() => expect(project.text()).toContain("one"));
  watcher = project.start(["show", "a.chat.md", "--follow"]);
  await watcherHas("one two");
  expect(await project.chatmd(["run", "a.chat.md"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--take-over"),
  });

  expect(await project.chatmd(["run", "a.chat.md", "--take-over"])).toMatchObject({ code: 0 });
  expect(await holder.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("taken over") });
  expect(await watcher.ended).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^── user ──\nPing\n\n── assistant ──\none two/),
  });
  expect(project.bare()).toBe(`${ASKED}one two three\n\n# %% user\n`);
});

test("a run whose lock has passed to another while it slept stops, and leaves that lock alone", async () => {
  const project = await engineProject({ chat: ASKED, script: [reply(says("one"), hangs())] });
  const run = project.run();
  await soon(() => expect(project.text()).toContain("one"));
  const other = JSON.stringify({ pid: process.ppid, host: hostname(), heartbeat: Date.now() / 1000 });
  writeFileSync(join(project.root, ".a.chat.md.lock"), other);
  expect([await run, project.read(".a.chat.md.lock")]).toEqual(["cancelled", other]);
});
