import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { PolicyContext, Rules } from "../../src/policy/context.ts";
import { decide } from "../../src/policy/decide.ts";
import { explainCommand } from "../../src/policy/explain.ts";
import { realPath } from "../../src/storage/real-path.ts";
import { scratchFolder } from "../support/scratch.ts";

interface Choices extends Partial<Omit<PolicyContext, "rules" | "sandboxed" | "grants">> {
  rules?: Partial<Rules>;
  sandbox?: boolean;
  grants?: string[];
}

const FILES = [
  ...["README.md", "package.json", ".env", ".env.example", "work.chat.md", ".git/config", ".git/HEAD"],
  ...["src/a.ts", "src/b.ts", "src/lib/c.ts", "docs/guide.md", "secrets/plan.txt", "certs/server.key"],
  ...["skills/release/SKILL.md", ".claude/settings.json"],
].map((name) => `home/project/${name}`);

/** A small machine on disk: a home, a project in it, and links that lead astray. Nothing here runs a command. */
export function machine(more: string[] = []) {
  const others = [
    "home/.ssh/id_ed25519",
    "home/notes.txt",
    "home/other/x.txt",
    "temp/x",
    "data/assets/r.txt",
    "data/keys.json",
  ];
  const names = [...FILES, ...others, ...more.map((name) => `home/project/${name}`)];
  const top = scratchFolder(Object.fromEntries(names.map((name) => [name, ""])));
  const [home, root] = [join(top, "home"), join(top, "home/project")];
  symlinkSync("../.env", join(root, "docs/innocent.txt"));
  symlinkSync("../other", join(root, "away"));
  symlinkSync("../skills", join(root, ".claude/skills"));

  const context = ({ rules, sandbox = true, grants = [], ...rest }: Choices = {}): PolicyContext => ({
    preset: "review",
    rules: { allow: [], ask: [], deny: [], ...rules },
    trusted: true,
    roots: [root],
    home,
    tempFolders: [join(top, "temp"), realPath("/tmp")],
    readableFolders: [join(top, "data/assets")],
    privateFolders: [join(top, "data")],
    chatPath: join(root, "work.chat.md"),
    grants: new Set(grants),
    platform: "linux",
    sandboxed: async () => sandbox,
    hasGitHooks: async () => false,
    installChanges: async () => [],
    realPath,
    listFolder: (path) => readdirSync(path),
    ...rest,
  });
  return {
    top,
    home,
    root,
    context,
    explain: (command: string, choices?: Choices) => explainCommand(command, root, context(choices)),
    run: (command: string, choices?: Choices) =>
      decide({ kind: "run", command, cwd: root }, context(choices)),
    file: (kind: "read" | "write" | "attach", path: string, choices?: Choices) =>
      decide({ kind, path: `${path.startsWith("/") ? "" : `${root}/`}${path}` }, context(choices)),
  };
}
