import { mkdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { selectedSkills, skillsValue } from "../../src/app/skills/selection.ts";
import { findSkills } from "../../src/tools/skills/find.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";
import { skill } from "./support.ts";

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

const names = ({ skills }) => skills.map(({ name }) => name);

test("skills are found in every place of every root, at any depth", () => {
  scratchHome({
    ".config/chatmd/skills/mine/SKILL.md": skill("mine"),
    ".config/chatmd/skills/loose.md": "# Tidy up\n\nSteps.",
    ".config/chatmd/skills/README.md": "Not a skill.",
    ".copilot/skills/a/b/SKILL.md": skill("PDF Tools"),
  });
  const web = scratchFolder({
    ".hwchat/skills/发布.md": "发布步骤",
    ".agents/skills/x/skill.md": "Unnamed.",
  });
  const api = scratchFolder({
    ".claude/skills/pack/SKILL.md": Buffer.from(`\ufeff${skill("pack")}`, "utf16le"),
    ".claude/skills/pack/inner/SKILL.md": `\ufeff${skill("inner")}`,
    ".claude/skills/pack/examples/SKILL.md": skill("example"),
    ".claude/skills/node_modules/a/SKILL.md": skill("dependency"),
  });
  const found = findSkills([web, api], true);
  expect(found.problems).toEqual([]);
  expect(found.skills.map(({ name, source, description }) => `${name} ${source} ${description}`)).toEqual([
    "inner workspace About inner.",
    "loose user Tidy up",
    "mine user About mine.",
    "pack workspace About pack.",
    "PDF-Tools copilot About PDF Tools.",
    "x workspace Unnamed.",
    "发布 workspace 发布步骤",
  ]);
});

test.each([
  "---\nname: \x1b[1;32mrelease\x1b[0m\ndescription: Cuts one\n---\nSteps.",
  "---\nname: release\n\x1b[32mdescription: Cuts one\x1b[0m\n---\nSteps.",
  "\x1b[38;5;81m---\x1b[m\nname: release\ndescription: Cuts one\n\x1b[36m---\x1b[m\nSteps.",
])("colour codes from a terminal change nothing: %j", (text) => {
  scratchHome();
  const { skills } = findSkills([scratchFolder({ ".claude/skills/a/SKILL.md": text })], true);
  expect(skills).toMatchObject([{ name: "release", description: "Cuts one" }]);
});

test("a broken or shadowed skill is reported, and harms no other", () => {
  scratchHome({ ".copilot/skills/second/SKILL.md": skill("Good") });
  const broken = {
    binary: Buffer.from([0x89, 0, 0xff]),
    empty: "",
    huge: skill("huge", "Huge.", "x".repeat(300_000)),
    reserved: skill("none"),
    unclosed: "---\nname: unclosed\nBody",
  };
  const root = scratchFolder({
    ".agents/skills/good/SKILL.md": skill("good"),
    ...Object.fromEntries(
      Object.entries(broken).map(([name, text]) => [`.agents/skills/${name}/SKILL.md`, text]),
    ),
  });
  const found = findSkills([root], true);
  expect(found.skills).toMatchObject([{ name: "good", source: "workspace" }]);
  expect(found.problems.map(({ kind, path, message }) => [kind, basename(dirname(path)), message])).toEqual([
    ["broken", "binary", expect.stringContaining("UTF-8")],
    ["broken", "empty", expect.stringContaining("no instructions")],
    ["broken", "huge", expect.stringContaining("256 KB")],
    ["broken", "reserved", expect.stringContaining("name")],
    ["broken", "unclosed", expect.stringContaining("---")],
    ["shadowed", "second", expect.stringContaining("good/SKILL.md")],
  ]);
});

test("an untrusted workspace has only the user's skills", () => {
  scratchHome({ ".copilot/skills/a/SKILL.md": skill("a") });
  const found = findSkills([scratchFolder({ ".claude/skills/a/SKILL.md": skill("a") })], false);
  expect(found).toMatchObject({ skills: [{ source: "copilot" }], problems: [{ kind: "untrusted" }] });
});

test("links are followed once, and loops end", () => {
  scratchHome();
  const root = scratchFolder({ ".agents/skills/a/SKILL.md": skill("a") });
  link("../.agents/skills", join(root, ".claude/skills"));
  link(".", join(root, ".agents/skills/again"));
  link("self", join(root, ".agents/skills/self"));
  const found = findSkills([root], true);
  expect(names(found)).toEqual(["a"]);
  expect(found.problems.map(({ path }) => basename(path))).toEqual(["self"]);
});

test("no link makes a secret, the home folder or a stranger's target into a skill", () => {
  const home = scratchHome({
    "SKILL.md": skill("home"),
    "diary.md": "Dear diary",
    ".ssh/SKILL.md": skill("ssh"),
    ".config/chatmd/SKILL.md": skill("config"),
    "dotfiles/fine/SKILL.md": skill("fine"),
    "dotfiles/other/SKILL.md": skill("other"),
  });
  const root = scratchFolder({ ".env": "KEY=1" });
  const targets = {
    home: "",
    ssh: ".ssh",
    config: ".config/chatmd",
    "d/SKILL.md": "diary.md",
    fine: "dotfiles/fine",
  };
  for (const [name, target] of Object.entries(targets))
    link(join(home, target), join(home, ".copilot/skills", name));
  link(join(home, "dotfiles/other"), join(root, ".claude/skills/out"));
  link(join(root, ".env"), join(root, ".hwchat/skills/env.md"));
  const found = findSkills([root], true);
  expect(names(found)).toEqual(["fine"]);
  expect(found.paths.map((path) => relative(home, path))).toEqual(["dotfiles/fine"]);
  expect(found.problems).toHaveLength(6);
});

test("a project that is itself a skill has only that file protected", () => {
  scratchHome();
  const root = scratchFolder({ "SKILL.md": skill("self") });
  link("../..", join(root, ".claude/skills/self"));
  expect(findSkills([root], true).paths).toEqual([join(root, "SKILL.md")]);
});

test("a huge folder is cut short, and hides no skill beside it", () => {
  scratchHome();
  const root = scratchFolder({ ".agents/skills/z/SKILL.md": skill("z") });
  for (let index = 0; index < 2100; index++)
    mkdirSync(join(root, `.agents/skills/a/${index}`), { recursive: true });
  const found = findSkills([root], true);
  expect(names(found)).toEqual(["z"]);
  expect(found.problems).toMatchObject([{ message: expect.stringContaining("2000") }]);
});

test("a selection and its preamble value stand for each other", () => {
  const skills = ["a", "B-c", "d"].map((name) => ({ name }));
  expect(selectedSkills(skills)).toEqual(skills);
  for (const [chosen, value] of [
    [[], "none"],
    [["a", "B-c"], "a, B-c"],
    [["a", "B-c", "d"], "all"],
  ]) {
    expect(skillsValue(skills, chosen)).toBe(value);
    expect(names({ skills: selectedSkills(skills, value.split(", ")) })).toEqual(chosen);
  }
});
