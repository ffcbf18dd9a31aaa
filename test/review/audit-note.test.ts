import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bodyOf } from "../../src/chat/body.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { calls, httpError, pause, reply, says } from "../support/model-server-script.ts";
import { opaque, reviewProject, sh, writes } from "./support.ts";

const notedFiles = (text) =>
  parseChat(text)
    .blocks.filter(({ role }) => role === "tool_execute")
    .map((block) => bodyOf(block).note.files);

test("each command's note lists what its script changed, and later requests only grow", async () => {
  const project = await reviewProject({ files: { gone: "g", kept: "k" } });
  const twice = opaque("echo x >> log");
  const likeANote = "\u2028<!-- chatmd ms=1 -->\n<!-- chatmd ms=2 -->";
  await project.turn(
    "Go",
    reply(opaque("mkdir d; echo a > d/a; rm gone"), writes("tool", "t"), opaque("cat kept")),
    twice,
    twice,
    sh("echo n > named; node -e 'fs.writeFileSync(`un` + `named`, ``)'"),
    sh(`echo '${likeANote}'; node -e 'fs.writeFileSync("la" + "st", "")'`),
  );
  expect(notedFiles(project.text())).toEqual([
    ["d/a", "gone"],
    ["tool"],
    undefined,
    ["log"],
    ["log"],
    ["named", "unnamed"],
    ["last"],
  ]);
  const { messages } = project.lastBody();
  await project.turn("Next");
  expect(project.lastBody().messages.slice(0, messages.length)).toEqual(messages);
});

test("the note is found below a turn that a person has added meanwhile", async () => {
  const project = await reviewProject();
  const add = () => writeFileSync(project.path, `# %% system\nBe brief\n\n${project.text()}`);
  await project.turn("Go", opaque("echo a > a"), reply(pause(add), writes("b", "b")));
  expect(notedFiles(project.text())).toEqual([["a"], ["b"]]);
});

test("a run that fails completes its notes too", async () => {
  const project = await reviewProject();
  project.server.add(opaque("echo a > a"), httpError(400, "No."));
  await expect(project.run({ say: "Go" })).rejects.toThrow("No.");
  expect(notedFiles(project.text())).toEqual([["a"]]);
});

test("a sub-task's command is noted in the sub-task's chat", async () => {
  const project = await reviewProject();
  await project.turn("Go", calls("delegate", { task: "Write" }), opaque("echo a > a"), says("Wrote."));
  const assets = join(project.root, "cmdassets");
  const task = readdirSync(assets).find((name) => name.endsWith(".chat.md"));
  expect(notedFiles(readFileSync(join(assets, task), "utf8"))).toEqual([["a"]]);
});
