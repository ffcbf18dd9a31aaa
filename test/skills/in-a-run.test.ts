import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createOwnChat } from "../../src/app/own-chats.ts";
import { skillsRead } from "../../src/app/skills/skills-read.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { sandboxAvailable } from "../../src/tools/sandbox/backend.ts";
import { cliProject } from "../support/cli.ts";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says } from "../support/model-server.ts";
import { writeFiles } from "../support/scratch.ts";
import { skill } from "./support.ts";

const TWO = {
  ".agents/skills/release/SKILL.md": skill("release", "Use when: releasing"),
  ".agents/skills/release/references/steps.md": "STEP ONE",
  ".claude/skills/lint/SKILL.md": skill("lint"),
};
const QUICK_LAUNCH = ".copilot/.skill-quick-launch.json";
const HI = "# %% user\nHi\n";

const bodiesIn = (request) => JSON.stringify(request).match(/(?<=BODY of )[\w-]+/g) ?? [];
const tableOf = (request) => request.messages[0].content.match(/(?<=^- )\S+(?=: (?:About|Use when))/gm) ?? [];
const offersTool = (request) => JSON.stringify(request.tools ?? []).includes("load_skill");
const read = (project) => skillsRead(parseChat(project.text()).blocks);

test("of 200 skills no body is sent until it is loaded, and the request only grows", async () => {
  const many = Array.from({ length: 200 }, (_, n) => [`.agents/skills/s${n}/SKILL.md`, skill(`s${n}`)]);
  const project = await engineProject({
    chat: "",
    files: Object.fromEntries(many),
    script: [
      reply(calls("load_skill", { name: "S7" }), calls("load_skill", { name: "nope" })),
      says("Done."),
    ],
  });
  await project.run({ say: "Go." });
  const [first, second] = project.server.requests.map(({ body }) => body);
  expect(tableOf(first)).toHaveLength(200);
  expect([bodiesIn(first), bodiesIn(second)]).toEqual([[], ["s7"]]);
  expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
  expect(second.tools).toEqual(first.tools);
  expect(read(project)).toEqual(["S7"]);
});

test.each([
  ["no skills", {}, "", [], []],
  ["all by default", TWO, "", ["lint", "release"], []],
  ["Plan mode", TWO, "mode=plan\n", ["lint", "release"], []],
  ["Chat mode", TWO, "mode=chat\n", [], []],
  ["a selection", TWO, "skills=Release\n", ["release"], []],
  ["none", TWO, "skills=none\n", [], [], { skillMode: "always" }],
  ["all loaded", TWO, "", [], ["lint", "release"], { skillMode: "always" }],
  ["one loaded", TWO, "", ["release"], ["lint"], { alwaysLoadedSkills: ["lint"] }],
  ["a denied one", TWO, "", ["release"], [], { rules: { deny: ["read:.claude/**"] } }],
  [
    "a manual one",
    { ".hwchat/skills/a.md": skill("a", "About a.\ndisable-model-invocation: true") },
    "",
    [],
    [],
  ],
])("what the model is told: %s", async (_, files, preamble, table, bodies, settings = {}) => {
  const request = await (await engineProject({ files, settings, chat: preamble + HI })).request();
  expect([tableOf(request), bodiesIn(request), offersTool(request)]).toEqual([
    table,
    bodies,
    table.length > 0,
  ]);
});

test("a description with a colon is whole, while a broken skill and an unknown name are warned of", async () => {
  const files = { ...TWO, ".agents/skills/bad/SKILL.md": "---\nname: bad" };
  const project = await engineProject({ files, chat: `skills=release, relase\n${HI}` });
  const warnings = [];
  const request = await project.request(undefined, { onEvent: ({ message }) => warnings.push(message) });
  expect(request.messages[0].content).toContain("- release: Use when: releasing");
  expect(warnings).toEqual([expect.stringContaining("bad/SKILL.md"), expect.stringContaining("relase")]);
});

test("a user's skill and its files can be read but not written, and its links lead nowhere", async () => {
  const project = await engineProject({ chat: "", settings: { preset: "autopilot" } });
  const folder = join(project.home, ".config/chatmd/skills/mine");
  writeFiles(folder, { "SKILL.md": skill("mine"), "docs/a.md": "SIDE FILE", ".env": "hunter2" });
  writeFiles(project.home, { "diary.txt": "hunter2" });
  symlinkSync(project.home, join(folder, "home"));
  const refused = [
    ...[".env", "home/diary.txt", "../../config.json"].map((file) =>
      calls("load_skill", { name: "mine", file }),
    ),
    calls("read_file", { path: join(folder, "home/.config/chatmd/config.json") }),
    calls("write_file", { path: join(folder, "new.md"), content: "x" }),
  ];
  const allowed = [
    calls("load_skill", { name: "mine" }),
    calls("load_skill", { name: "mine", file: "docs/a.md" }),
    calls("read_file", { path: join(folder, "docs/a.md") }),
    calls("search_files", { query: "SIDE|hunter", regex: true, path: folder }),
  ];
  project.server.add(reply(...allowed, ...refused), says("Done."));
  await project.run({ say: "Go." });
  const [loaded, ...results] = project.results();
  expect(loaded).toMatch(/BODY of mine[\s\S]*docs\/a\.md/);
  expect(results.slice(0, 3)).toEqual(Array(3).fill(expect.stringContaining("SIDE FILE")));
  expect(results.slice(3)).toEqual(Array(5).fill(expect.stringMatching(/^Error/)));
  expect(JSON.stringify(project.lastBody())).not.toMatch(/hunter2|test-key/);
  expect(existsSync(join(folder, "new.md"))).toBe(false);
});

async function linkedSkills() {
  const project = await engineProject({
    chat: "",
    files: { "tools/x/SKILL.md": skill("x"), "tools/x/run.sh": "echo ran" },
    settings: { preset: "autopilot" },
  });
  mkdirSync(join(project.root, ".claude/skills"), { recursive: true });
  symlinkSync("../../tools/x", join(project.root, ".claude/skills/x"));
  return project;
}

test("a skill that is linked from an ordinary folder is protected there", async () => {
  const project = await linkedSkills();
  const write = calls("write_file", { path: "tools/x/new.sh", content: "x" });
  project.server.add(reply(write, calls("delete_file", { path: "tools" })), says("Done."));
  await project.run({ say: "Go." });
  expect(project.text().match(/rule=autopilot:protected/g)).toHaveLength(2);
  expect(existsSync(join(project.root, "tools/x/new.sh"))).toBe(false);
});

test("in the sandbox a skill's scripts run, and cannot change a skill", async ({ skip }) => {
  const project = await linkedSkills();
  if (!(await sandboxAvailable([project.root]))) skip();
  const folders = [".config/chatmd/skills/a", ".copilot/skills/b"].map((name) => join(project.home, name));
  for (const folder of folders)
    writeFiles(folder, {
      "SKILL.md": "Text.",
      "run.sh": 'echo ran; echo x >> "$0"; echo x >> tools/x/run.sh',
    });
  const commands = folders.map((folder) => calls("run_command", { command: `sh ${folder}/run.sh` }));
  project.server.add(reply(...commands), says("Done."));
  await project.run({ say: "Go." });
  expect(project.results()).toEqual(Array(2).fill(expect.stringMatching(/^(Error: )?ran$/m)));
  for (const folder of [...folders, join(project.root, "tools/x")])
    expect(readFileSync(join(folder, "run.sh"), "utf8")).not.toMatch(/x\n$/);
});

test("in the sandbox a skill's sensitive files stay closed", async ({ skip }) => {
  const project = await engineProject({ chat: "" });
  if (!(await sandboxAvailable([project.root]))) skip();
  const folders = [".config/chatmd/skills/a", ".copilot/skills/b"].map((name) => join(project.home, name));
  // More folders than are looked at in the rest of the home folder.
  for (let number = 0; number < 700; number++) mkdirSync(join(project.home, `${number}`));
  for (const folder of folders)
    writeFiles(folder, {
      "SKILL.md": "Text.",
      ".env": "HIDDEN",
      "scripts/server.key": "HIDDEN",
      "run.sh": 'cd "$(dirname "$0")"; cat SKILL.md .env scripts/*',
    });
  const commands = folders.map((folder) => calls("run_command", { command: `sh ${folder}/run.sh` }));
  project.server.add(reply(...commands), says("Done."));
  await project.run({ say: "Go." });
  expect(project.results()).toEqual(Array(2).fill(expect.stringMatching(/^(?!.*HIDDEN).*Text\./s)));
});

test("a message invokes a skill by name, and history keeps what was sent", async () => {
  const project = await engineProject({
    files: TWO,
    chat: "mode=chat\nskills=none\n# %% user\n/later on\n# %% assistant\nOk.\n# %% user\n/release 1.2\n",
    script: [says("One."), says("Two."), says("Three.")],
  });
  await project.run();
  const first = project.lastBody();
  expect(JSON.stringify(first.messages.at(-1))).toMatch(/\/release 1\.2.*BODY of release/);
  expect(read(project)).toEqual(["release"]);

  writeFiles(project.root, { ".agents/skills/release/SKILL.md": skill("release", "New.", "BODY of edited") });
  writeFiles(project.root, { ".hwchat/skills/later.md": skill("later") });
  await project.run({ say: "/release 1.2" });
  expect(bodiesIn(project.lastBody())).toEqual(["release", "edited"]);
  rmSync(join(project.root, ".agents"), { recursive: true });
  await project.run({ say: "Say /lint, and /usr/bin." });
  expect(bodiesIn(project.lastBody())).toEqual(["release", "edited"]);
  expect(project.lastBody().messages.slice(0, first.messages.length)).toEqual(first.messages);
});

test("a model cannot invoke a skill through a sub-task", async () => {
  const script = [calls("delegate", { task: "/release now" }), says("No."), says("Done.")];
  const project = await engineProject({ files: TWO, chat: `skills=none\n${HI}`, script });
  await project.run();
  expect(project.server.requests[1].body.messages.at(-1).content).toBe("/release now");
});

test("the quick-launch file gives a new chat its selection, and only lastUsed is written", async () => {
  const project = await cliProject({
    files: TWO,
    script: [calls("load_skill", { name: "lint" }), says("Done.")],
  });
  const before =
    '{\n  "active": ["lint", "gone"],\n  "id": 12345678901234567890,\n  "lastUsed": {"old": 1}\n}\n';
  writeFiles(project.home, { [QUICK_LAUNCH]: before });
  const started = Date.now();
  expect((await project.chatmd(["run", "a.chat.md", "-m", "Go."])).code).toBe(0);
  expect(project.text()).toMatch(/^skills="lint"\n\n# %% user\nGo/);
  expect(bodiesIn(project.server.requests[0].body)).toEqual([]);
  const after = readFileSync(join(project.home, QUICK_LAUNCH), "utf8");
  expect(JSON.parse(after).lastUsed.lint).toBeGreaterThanOrEqual(started);
  expect(after.replace(/,"lint": \d+/, "")).toBe(before);
  expect(readFileSync(createOwnChat([project.root], HI), "utf8")).toBe(`skills="lint"\n\n${HI}`);
});

test.each([undefined, '{"active": ["lint"],', "[]", '{"lastUsed": 5}'])(
  "a quick-launch file of %j is left as it is",
  async (text) => {
    const project = await engineProject({ files: TWO, chat: "", script: [says("Done.")] });
    const path = join(project.home, QUICK_LAUNCH);
    if (text) writeFiles(project.home, { [QUICK_LAUNCH]: text });
    await project.run({ say: "/lint" });
    expect(read(project)).toEqual(["lint"]);
    expect(existsSync(path) ? readFileSync(path, "utf8") : undefined).toBe(text);
    expect(readFileSync(createOwnChat([project.root], HI), "utf8")).toBe(HI);
  },
);

test("chatmd skills lists them, and the problems", async () => {
  const project = await cliProject({ files: { ...TWO, ".hwchat/skills/bad.md": "" } });
  const { stdout, stderr } = await project.chatmd(["skills"]);
  expect(stdout).toBe("lint     workspace  About lint.\nrelease  workspace  Use when: releasing\n");
  expect(stderr).toContain("bad.md");
  expect(JSON.parse((await project.chatmd(["skills", "--json"])).stdout)).toMatchObject({
    skills: [{ name: "lint", path: join(project.root, ".claude/skills/lint/SKILL.md") }, { name: "release" }],
    problems: [{ kind: "broken" }],
  });
});
