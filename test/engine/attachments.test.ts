import { readdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { dataFolder } from "../../src/storage/folders.ts";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says, thinks } from "../support/model-server.ts";
import { npmServer, PROTOCOLS } from "../support/project.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const PDF = Buffer.from("%PDF-1.4\n%%EOF\n");
const asks = (text) => `# %% user\n${text}\n`;
const answers = () => says("Seen.");
const sent = (project) => project.server.requests.at(-1).raw;

test.each(PROTOCOLS)("text, an image and a PDF reach the model over %s", async (selectedConfig) => {
  const files = { "my notes/笔记 1.txt": "alpha\r\n```\r\n", "图.png": PNG, "a b.pdf": PDF };
  const chat = asks("[n](my notes/笔记 1.txt) ![i](%E5%9B%BE.png) [p](<a b.pdf>)");
  const project = await engineProject({ chat, files, script: answers, settings: { selectedConfig } });
  await project.run();
  expect(sent(project)).toContain(
    JSON.stringify("Attached file: my notes/笔记 1.txt\n````\nalpha\n```\n````").slice(1, -1),
  );
  for (const part of [PNG.toString("base64"), "image/png", PDF.toString("base64"), "application/pdf"])
    expect(sent(project)).toContain(part);
});

test("absolute paths, file URLs, GBK text and chat.md's other forms are read", async () => {
  const gbk = Buffer.from("2f2f20d5e2cac7d2bbb6ced6d0cec4d7a2cacda3acd3c3c0b4b2e2cad4b1e0c2eba1a30a", "hex");
  const files = { "a.txt": "alpha", "b c.txt": "beta", "main.c": gbk, "p.md": "Be kind.", "d.txt": "fresh" };
  const project = await engineProject({ files, script: answers });
  const links = `[a](${project.root}/a.txt) [b](${pathToFileURL(join(project.root, "b c.txt"))}) [c](main.c)`;
  writeFileSync(
    project.path,
    asks(`${links}\n[MCP Prompt: p](p.md)\nAttached file at d.txt\n\`\`\`\nstale\n\`\`\``),
  );
  await project.run();
  for (const words of ["alpha", "beta", "这是一段中文注释", "Be kind.", "fresh"])
    expect(sent(project)).toContain(words);
  expect(sent(project)).not.toMatch(/stale|MCP Prompt/);
});

test.each([
  ["missing.png", /missing.png does not exist.*Nothing was sent/],
  ["big.txt", /big.txt is larger than 20 MB/],
  ["a.zip", /a.zip is not text/],
])("%s is named, and nothing is sent", async (name, message) => {
  const project = await engineProject({
    chat: asks(`[x](${name})`),
    files: { "big.txt": "", "a.zip": "PK\x03\x04\0\0" },
  });
  truncateSync(join(project.root, "big.txt"), 21 * 2 ** 20);
  await expect(project.run()).rejects.toThrow(message);
  expect([project.text(), project.server.requests]).toEqual([asks(`[x](${name})`), []]);
});

test("a file that an earlier turn has lost does not stop the chat", async () => {
  const project = await engineProject({
    chat: asks("![s](gone.png) and `on[key](event.data)`"),
    script: answers,
  });
  await project.run({ say: "Go on" });
  expect(project.warnings()).toEqual([expect.stringContaining("gone.png")]);
  expect(sent(project)).toContain("[File not found: gone.png]");
  expect(sent(project)).not.toContain("found: event.data");
});

test("history keeps what was sent, and a new link gets the file as it is now", async () => {
  const project = await engineProject({
    chat: asks("[a](a.txt)"),
    files: { "a.txt": "first" },
    script: answers,
  });
  await project.run();
  writeFiles(project.root, { "a.txt": "second" });
  writeFileSync(project.path, `${project.text()}[a](a.txt)`);
  await project.run();
  expect(sent(project)).toMatch(/first.*second/);
  rmSync(join(project.home, ".local"), { recursive: true });
  await project.run({ say: "Again" });
  expect(sent(project)).toMatch(/second.*second/);
});

test("a link in a message, a file or a reply brings nothing in", async () => {
  const files = {
    "a.txt": "[s](s.txt)",
    "s.txt": "confidential",
    "cmdassets/r.txt": "confidential",
    "r.txt": "[Tool Result](cmdassets/r.txt)",
  };
  const script = [calls("run_command", { command: "cat r.txt" }), says("[s](s.txt)"), says("No.")];
  const project = await engineProject({ chat: "", files, script, settings: { preset: "full" } });
  await project.run({ say: "[s](s.txt)\nAttached file at s.txt", attach: [join(project.root, "a.txt")] });
  await project.run({ say: "And?" });
  expect(sent(project)).toContain("Attached file: a.txt");
  expect(sent(project)).not.toContain("confidential");
});

test("a link out of the workspace needs consent, once", async () => {
  const approve = vi.fn().mockResolvedValueOnce({ answer: "deny" }).mockResolvedValue({ answer: "once" });
  const project = await engineProject({ chat: asks("[n](~/notes.txt)"), script: answers, approve });
  writeFiles(project.home, { "notes.txt": "confidential" });
  await project.run();
  expect(sent(project)).not.toContain("confidential");
  writeFileSync(project.path, `${project.text()}[again](~/notes.txt)`);
  await project.run();
  await project.run({ say: "And?" });
  expect(sent(project)).toMatch(/File withheld.*confidential/);
  expect(approve).toHaveBeenCalledTimes(2);
});

test("naming a file is consent to leave the workspace, but not to send a secret", async () => {
  const outside = scratchFolder({ "a.txt": "alpha", ".env": "KEY=confidential" });
  const project = await engineProject({ chat: "", script: answers });
  await project.run({ say: "Look", attach: [join(outside, "a.txt"), join(outside, ".env")] });
  expect(sent(project)).toContain("alpha");
  expect(sent(project)).not.toContain("confidential");
  expect(project.warnings()).toEqual([expect.stringContaining(".env is not sent")]);
});

test("a result's link is followed only into the assets folder", async () => {
  const outside = scratchFolder({ "r.txt": "confidential" });
  const result = (target) => `# %% tool_execute\n<tool_result>\n[Tool Result](${target})\n</tool_result>\n`;
  const targets = [
    "s.txt",
    "cmdassets/../s.txt",
    "cmdassets/link.txt",
    "cmdassets/.env",
    "cmdassets/id_rsa",
    "cmdassets/r.txt",
  ];
  const files = {
    "s.txt": "confidential",
    "cmdassets/.env": "confidential",
    "cmdassets/id_rsa": "confidential",
    "cmdassets/r.txt": "stored",
  };
  const project = await engineProject({ chat: asks("Hi") + targets.map(result).join(""), files });
  symlinkSync(join(outside, "r.txt"), join(project.root, "cmdassets/link.txt"));
  expect(JSON.stringify(await project.request())).toMatch(/^(?!.*confidential).*stored/);
  rmSync(join(project.root, "cmdassets"), { recursive: true });
  symlinkSync(outside, join(project.root, "cmdassets"));
  expect(JSON.stringify(await project.request())).not.toContain("confidential");
});

test("a long result goes to the assets folder whole, and to the model within 50 KB", async () => {
  const big = `START\n${"你好 filler\n".repeat(20_000)}END`;
  const project = await engineProject({ chat: asks("Read"), files: { "big.txt": big } });
  project.configure({ mcpServers: { fs: npmServer("filesystem", project.root) } });
  project.server.add(calls("fs__read_text_file", { path: join(project.root, "big.txt") }), says("Done."));
  await project.run();
  const [, target] = /^\[Tool Result\]\((cmdassets\/tool-result-\d{8}-\d{6}-\w{6}\.txt)\)$/.exec(
    project.results()[0],
  );
  expect(project.read(target)).toBe(big);
  const { content } = project.lastBody().messages.at(-1);
  expect(Buffer.byteLength(content)).toBeLessThanOrEqual(50_000);
  expect(content).toMatch(new RegExp(`^START[^\ufffd]*bytes are cut.*${target}[^\ufffd]*END$`));
});

test("with its assets and the data folder gone, a chat goes on", async () => {
  const script = [reply(thinks("Hm"), calls("read_file", { path: "a.txt" })), says("Read."), says("Again.")];
  const project = await engineProject({
    chat: asks("Read"),
    files: { "a.txt": "long line\n".repeat(100) },
    script,
    settings: { selectedConfig: "anthropic" },
  });
  await project.run();
  expect(sent(project)).toMatch(/"signature".*long line/);
  for (const folder of [join(project.root, "cmdassets"), dataFolder()]) rmSync(folder, { recursive: true });
  expect(await project.run({ say: "Go on" })).toBe("done");
  expect(sent(project)).toMatch(/^(?!.*("signature"|long line)).*\[Tool Result\].*Go on/);
});

test("AGENTS.md joins the system prompt, unless it is a link to a secret", async () => {
  const project = await engineProject({
    chat: asks("Hi"),
    files: { "CLAUDE.md": "Use tabs.", ".env": "confidential" },
  });
  const system = async () => (await project.request()).messages[0].content;
  expect(await system()).toContain("Use tabs.");
  writeFiles(project.root, { "AGENTS.md": "Use spaces." });
  expect(await system()).toMatch(/^(?!.*Use tabs).*Use spaces\./s);
  rmSync(join(project.root, "AGENTS.md"));
  symlinkSync(".env", join(project.root, "AGENTS.md"));
  expect(await system()).not.toContain("confidential");
});

test("a snapshot that a loss of power cut short gives way to the live file", async () => {
  const project = await engineProject({
    chat: asks("[a](a.txt)"),
    files: { "a.txt": "alpha" },
    script: answers,
  });
  await project.run();
  const folder = join(dataFolder(), "snapshots");
  for (const name of readdirSync(folder)) truncateSync(join(folder, name), 2);
  await project.run({ say: "Again" });
  expect(sent(project)).toContain("alpha");
});

const editorWith = (unsaved, encoding) => ({
  unsavedText: (path) => unsaved[basename(path)],
  encodingOf: () => encoding,
});

test.each([undefined, "gbk", "utf16le"])(
  "unsaved text is attached, and stays as it was sent, with files.encoding %s",
  async (encoding) => {
    const unsaved = { "a.js": "UNSAVED", "b.js": "未保存" };
    const files = { "a.js": "OLD", "b.js": "OLD" };
    const editor = editorWith(unsaved, encoding);
    const project = await engineProject({
      chat: asks("[a](a.js) [b](b.js)"),
      files,
      script: answers,
      editor,
    });
    await project.run();
    unsaved["a.js"] = "LATER";
    await project.run({ say: "More" });
    expect(sent(project)).toMatch(/UNSAVED.*未保存/);
    expect(sent(project)).not.toMatch(/OLD|LATER/);
  },
);

test.each([
  ["the editor", { editor: editorWith({}, "gbk") }, {}],
  ["the folder's settings", {}, { ".vscode/settings.json": '{ "files.encoding": "gbk" }' }],
])("an attachment and AGENTS.md are read in the files.encoding of %s", async (_, options, settings) => {
  const gbk = Buffer.from("2f2f20bcdbb8f10a", "hex");
  const files = {
    "g.c": gbk,
    "AGENTS.md": gbk,
    "a.bin": Buffer.from([1, 0, 255]),
    ...settings,
  };
  const project = await engineProject({ chat: asks("[g](g.c)"), files, script: answers, ...options });
  await project.run();
  await project.run({ say: "More" });
  expect(sent(project)).toMatch(/AGENTS.md.*\/\/ 价格.*g\.c.*\/\/ 价格/);
  await expect(project.run({ say: "And", attach: [join(project.root, "a.bin")] })).rejects.toThrow(
    "is not text",
  );
});
