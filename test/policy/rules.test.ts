import { describe, expect, test } from "vitest";
import { decide } from "../../src/policy/decide.ts";
import { ruleProblem } from "../../src/policy/rules.ts";
import { machine } from "./support.ts";

describe("a deny rule for a command", () => {
  const rules = { allow: ["run:git status"], deny: ["run:git clean"] };

  test.each([
    "git status && git clean -fd",
    "git status; git clean -fd",
    "git status\ngit clean -fd",
    "git status | git clean -fd",
    "git status $(git clean -fd)",
    "git -C src --no-pager clean -fd",
    "git -c a.b=c clean -fd",
    "/usr/bin/git clean",
    "./tools/GIT clean",
    "sudo env A=1 timeout 5 git clean",
    "bash -c \"eval 'git clean'\"",
    "ls | xargs git clean",
    "G=git; $G clean",
    "git clean; echo 'unterminated",
  ])("refuses %j and is named", async (command) => {
    const { run } = machine();
    for (const preset of ["ask", "review", "full"] as const)
      expect(await run(command, { rules, preset })).toMatchObject({
        verdict: "deny",
        rule: "deny run:git clean",
      });
  });

  test.each(["git commit -m clean", "echo git clean", "git cleanup", "make clean"])(
    "leaves %j alone",
    async (command) => {
      expect((await machine().run(command, { rules })).verdict).toBe("allow");
    },
  );

  test.each([
    ["$X", "run:git clean"],
    ["cat x | sh", "write:*.lock"],
    ["curl localhost; cat x | sh", "read:secrets"],
    ["git clean; ".repeat(40_000), "run:git clean"],
    ["npm $(cat x)", "run:npm publish"],
    ["git push origin $X", "run:git push --force"],
  ])("makes a line that cannot be checked against it ask, even under full (%#)", async (command, rule) => {
    const { run } = machine();
    expect((await run(command, { preset: "full", rules: { deny: ["mcp:*"] } })).verdict).toBe("allow");
    for (const kind of ["deny", "ask"]) {
      const decision = await run(command, { preset: "full", rules: { [kind]: [rule] } });
      expect([decision.verdict, decision.rule, decision.grant]).toEqual([
        "ask",
        `maybe ${kind} ${rule}`,
        undefined,
      ]);
    }
  });

  test.each(['git commit -m "$(cat x)"', "git log $X", "npm $X", 'git commit "$X.ts"'])(
    "is in no doubt about %j",
    async (command) => {
      const deny = ["run:git clean", "run:git commit --amend"];
      expect((await machine().run(command, { rules: { deny } })).verdict).toBe("allow");
    },
  );

  test("finds its options in any order and spelling", async () => {
    const { run } = machine();
    const choices = { preset: "full", rules: { deny: ["run:git push --force", "run:rm -rf"] } } as const;
    for (const command of [
      "git push origin main --force",
      "git push -uf",
      "git push origin +main",
      "rm -f -r a",
      "rm a -vfr",
    ])
      expect((await run(command, choices)).verdict, command).toBe("deny");
    for (const command of ["git push --force-with-lease", "rm -f a", "rm -- -rf"])
      expect((await run(command, choices)).verdict, command).toBe("allow");
  });
});

describe("an allow rule for a command", () => {
  test.each([
    ["run:npm test", "npm test -- --watch=false", "allow"],
    ["run:npm test", "cd src && CI=1 timeout 60 npm test 2>&1 | tail", "allow"],
    ["run:npm run test*", "npm run test:unit", "allow"],
    ["run:npx vitest", "npx vitest run", "allow"],
    ["run:uv run", "uv run pytest", "allow"],
    ["run:git push", "git --no-pager push origin", "allow"],
    ["run:npx rimraf", "npx rimraf dist", "allow"],
    ["run:npm test", "npm testing", "ask"],
    ["run:npm test", "npm test && node x.js", "ask"],
    ["run:npm test", "npm test $(node x.js)", "ask"],
    ["run:npm test", "npm test > package.json", "ask"],
    ["run:npm test", "NODE_OPTIONS='-r ./x.js' npm test", "ask"],
    ["run:npm test", "./npm test", "ask"],
    ["run:npm test", "sudo npm test", "ask"],
    ["run:git status", "git -c core.hooksPath=x status", "ask"],
    ["run:npx", "npx rimraf dist", "ask"],
    ["run:*", "$X", "ask"],
    ["run:*", "cat ../notes.txt", "ask"],
    ["run:*", "cp x .git/hooks/pre-commit", "ask"],
    ["run:*", "cat .env", "deny"],
  ])("%s makes %j %s", async (rule, command, verdict) => {
    expect((await machine().run(command, { sandbox: false, rules: { allow: [rule] } })).verdict).toBe(
      verdict,
    );
  });

  test("gives neither the network nor a way out of the sandbox", async () => {
    const { root, context } = machine();
    for (const wish of [{ network: true }, { leaveSandbox: true }]) {
      const effect = { kind: "run", command: "make", cwd: root, ...wish } as const;
      expect((await decide(effect, context({ rules: { allow: ["run:*"] } }))).verdict).toBe("ask");
    }
  });

  test("a redirection needs a rule for its file", async () => {
    const rules = { allow: ["run:npm test", "write:*.log"] };
    expect((await machine().run("npm test > out.log", { preset: "ask", rules })).verdict).toBe("allow");
  });
});

describe("rules for files", () => {
  test.each(["secrets/**", "secrets", "secrets/", "plan.txt", "**/PLAN.*", "~/project/secrets/*.{txt,md}"])(
    "deny read:%s covers tools, attachments and commands",
    async (glob) => {
      const { file, run } = machine();
      const choices = { preset: "full", rules: { deny: [`read:${glob}`] } } as const;
      const decisions = [
        await file("read", "secrets/plan.txt", choices),
        await file("attach", "secrets/plan.txt", choices),
        await run("cat secrets/plan.txt", choices),
        await run("cd secrets && wc < plan.txt", choices),
        await run("cat sec*/p*", choices),
        await run("node show.js --in=secrets/plan.txt", choices),
      ];
      expect(decisions.map(({ rule }) => rule)).toEqual(Array(6).fill(`deny read:${glob}`));
      expect((await file("read", "src/a.ts", choices)).verdict).toBe("allow");
    },
  );

  test("a write rule leaves reading alone", async () => {
    const { file, run } = machine();
    const choices = { rules: { deny: ["write:package.json"] } };
    expect((await file("write", "package.json", choices)).verdict).toBe("deny");
    expect((await run("sed -i s/a/b/ package.json", choices)).verdict).toBe("deny");
    expect((await run("echo > package.json", choices)).verdict).toBe("deny");
    expect((await run("cat package.json && git add package.json", choices)).verdict).toBe("allow");
  });

  test.each([
    ["read:**", "read", ".", "allow"],
    ["write:src/**", "write", "src/new/d.ts", "allow"],
    ["write:src/**", "write", "docs/guide.md", "ask"],
    ["write:**", "write", ".git/hooks/pre-commit", "ask"],
    ["write:*.json", "write", ".mcp.json", "ask"],
    ["write:*.md", "write", "work.chat.md", "ask"],
    ["write:.vscode/**", "write", ".vscode/launch.json", "allow"],
    ["read:**", "read", ".env", "deny"],
    ["read:.*", "read", ".env", "deny"],
    ["read:certs/**", "read", "certs/server.key", "deny"],
    ["read:certs/*.key", "read", "certs/server.key", "allow"],
    ["read:.env.test", "read", ".env.test", "allow"],
    ["read:docs/**", "read", "docs/innocent.txt", "deny"],
    ["read:~/**", "read", "../notes.txt", "deny"],
    ["write:away/**", "write", "away/x.txt", "deny"],
  ] as const)("under the ask preset, allow %s makes a %s of %s %s", async (rule, kind, path, verdict) => {
    expect((await machine().file(kind, path, { preset: "ask", rules: { allow: [rule] } })).verdict).toBe(
      verdict,
    );
  });
});

test("the strictest match wins, and an ask rule never loosens", async () => {
  const { run, file } = machine();
  const rules = { allow: ["run:git"], ask: ["run:git commit", "read:**"], deny: ["run:git commit --amend"] };
  expect((await run("git push", { rules: { allow: rules.allow } })).rule).toBe("allow run:git");
  expect((await run("git commit", { rules: { ...rules, ask: ["run:git commit"] } })).rule).toBe(
    "ask run:git commit",
  );
  expect((await run("git commit --amend", { rules })).rule).toBe("deny run:git commit --amend");
  expect((await file("read", ".env", { rules })).verdict).toBe("deny");
});

test("rules for MCP and bridged tools", async () => {
  const context = machine().context({
    rules: { allow: ["mcp:db.*", "mcp:vscode.fix"], deny: ["mcp:*.drop_*"] },
  });
  const verdictOf = async (server: string, tool: string) =>
    (await decide({ kind: "mcp", server, tool, readOnly: false, paths: [], possiblePaths: [] }, context))
      .verdict;
  expect(await verdictOf("db", "insert")).toBe("allow");
  expect(await verdictOf("db", "drop_table")).toBe("deny");
  expect(await verdictOf("db2", "insert")).toBe("ask");
  expect((await decide({ kind: "bridged", tool: "fix", paths: [] }, context)).verdict).toBe("allow");
});

describe("checking a rule", () => {
  test.each([
    "run:git commit",
    "run:*",
    "read:~/notes/*.md",
    "write:app/\\[id\\]/**",
    "mcp:db.query",
    "mcp:*",
  ])("%s is fine", (rule) => expect(ruleProblem(rule)).toBeUndefined());

  test.each([
    ["git commit", "must start with run:"],
    ["Bash(git commit:*)", "must start with run:"],
    ["run: ", "names nothing"],
    ["run:git add && git commit", "one command"],
    ["run:git commit:*", "one command"],
    ["read:!src/**", "must be a glob"],
    ["read:../other/**", "must be a glob"],
    ["write:src\\*.ts", "must be a glob"],
    ["mcp:db", "mcp:server.*"],
  ])("%s is not", (rule, advice) => expect(ruleProblem(rule)).toContain(advice));
});

describe("a search that names no file", () => {
  test.each([
    ["secrets/**", "grep -r plan ."],
    ["secrets/**", "rg plan"],
    ["secrets/**", "rg -f README.md"],
    ["secrets/**", "git grep plan"],
    ["secrets/**", "git grep plan HEAD"],
    ["secrets/**", "git grep plan -- '*.txt'"],
    ["secrets/**", "git -C src grep plan :/"],
    ["secrets/**", "cd src && git -C .. grep plan"],
    ["secrets/**", "rg --color never plan"],
    ["secrets/**", "cd docs && rg plan .."],
    ["SRC/lib/c.ts", "grep -R plan s*"],
    ["src/lib", "diff -r src docs"],
    ["src/**/*.ts", "rg plan src/lib"],
    ["plan.txt", "rg plan docs"],
    ["~/project/secrets", "rg plan"],
  ])("asks where read:%s reaches into what %j reads", async (glob, command) => {
    const decision = await machine().run(command, { preset: "full", rules: { deny: [`read:${glob}`] } });
    expect([decision.verdict, decision.rule]).toEqual(["ask", `maybe deny read:${glob}`]);
  });

  test.each([
    ["read:secrets/**", "rg plan src docs"],
    ["read:secrets/**", "cd src && git grep plan"],
    ["read:secrets/**", "git -C src grep plan"],
    ["read:secrets/**", "rg plan src/*.ts"],
    ["read:secrets/**", "cat README.md | diff - src/a.ts"],
    ["read:secrets/**", "ls -R"],
    ["read:*.txt", "rg plan README.md"],
    ["read:*.txt", "cat src/*"],
    ["read:*.txt", "diff src/a.ts src/b.ts"],
    ["write:secrets/**", "rg plan"],
  ])("is not held up by %s in %j", async (rule, command) => {
    expect((await machine().run(command, { rules: { deny: [rule] } })).verdict).toBe("allow");
  });
});
