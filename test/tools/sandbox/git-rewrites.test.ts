import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { engineProject } from "../../support/engine.ts";
import { calls, says } from "../../support/model-server.ts";
import { writeFiles } from "../../support/scratch.ts";
import { hasSandbox } from "../command/harness.ts";

const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

/** `theirs` changes the guarded file and `plain` only a.txt. Both are also branches of a remote. */
const history = (guarded: string) => `
  git init -q && git add . ':!*.chat.md' && git commit -qm First
  git switch -qc plain && echo plain >> app/a.txt && git commit -qam Plain
  git switch -qc theirs main && echo theirs >> ${guarded} && git commit -qam Theirs
  git switch -q main && echo mine > app/mine.txt && git add app/mine.txt && git commit -qm Mine
  git remote add origin ../nowhere
  git update-ref refs/remotes/origin/main main && git update-ref refs/remotes/origin/remote-only plain`;

/** The agent runs `command` in `folder` of a repository, and the person allows whatever is asked. */
async function runInRepository(command: string, { folder, guarded, setUp = ":", answer = "once" }) {
  const asked = [];
  const project = await engineProject({
    chat: "",
    inHome: join("top", folder),
    files: { ".keep": "" },
    script: [calls("run_command", { command: command.replace("GUARDED", guarded) }), says("Done.")],
    approve: async ({ decision }) => {
      asked.push(decision);
      return { answer };
    },
  });
  const top = join(project.home, "top");
  const host = (line: string) =>
    execFileSync("sh", ["-ec", line], { cwd: top, encoding: "utf8", stdio: "pipe" });
  writeFiles(project.home, { ".gitconfig": GIT_CONFIG });
  writeFiles(top, { "app/a.txt": "a\n", [guarded]: "first\n" });
  host(`${history(guarded)}\n${setUp.replaceAll("GUARDED", guarded)}`);
  await project.run({ say: "Go." });
  const status = () => host("git status --short -- ':!*.chat.md'");
  return { asked, top, host, status, result: project.results()[0], chat: project.text() };
}

const CONFLICT = "echo mine >> app/a.txt && git commit -qam Conflicting";
const EDIT = "echo edit >> GUARDED";

describe.skipIf(!hasSandbox).each([
  { place: "a protected path", folder: ".", guarded: ".vscode/settings.json", rule: "review:protected" },
  { place: "a file beside the root", folder: "app", guarded: "lib/b.txt", rule: "review:dangerous" },
])("git and $place", (layout) => {
  test.for([
    ["git checkout theirs"],
    ["git -c core.editor=true switch -c fix theirs"],
    ["git checkout -", "git switch -q theirs"],
    ["git merge theirs"],
    ["git rebase theirs"],
    ["git cherry-pick main..theirs"],
    ["git cherry-pick -x -s theirs"],
    ["git checkout -m theirs"],
    ["git rebase HEAD~1", "git merge -q --no-edit theirs"],
    ["git revert --no-edit -m 1 HEAD", "git merge -q --no-edit theirs"],
    ["git commit -qam Solved && git cherry-pick --continue", `${CONFLICT} && ! git cherry-pick plain theirs`],
    ["git checkout -- :/GUARDED", EDIT],
    ["git revert --no-edit HEAD", "git switch -q theirs"],
    ["git stash", EDIT],
    ["git stash push -m 'for later'", `${EDIT} && git add GUARDED`],
    ["git stash -u", "touch GUARDED.new"],
    ["git stash pop && git commit -qam Popped", `${EDIT} && git stash -q`],
    ["git restore :/GUARDED", EDIT],
  ])("asks first, and then leaves nothing half done: %s", async ([command, setUp]) => {
    const { asked, status, result } = await runInRepository(command, { ...layout, setUp });
    expect(asked.map(({ rule }) => rule)).toEqual([layout.rule]);
    expect(asked[0].reason).toContain("that git or its hooks would change");
    expect(result).toMatch(/\[Exit code 0\]$/);
    expect(status()).toBe("");
  });

  test.for([
    ["git checkout plain"],
    ["git checkout -b fix", EDIT],
    ["git merge plain"],
    ["git rebase plain"],
    ["git stash && git stash pop", "echo edit >> app/a.txt"],
    ["git stash -- '*a.txt'", `${EDIT} && echo edit >> app/a.txt`],
    ["git stash", `${EDIT} && git update-index --skip-worktree GUARDED`],
    ["git restore --staged :/", `${EDIT} && git add GUARDED`],
    ["git switch -c fix --no-track origin/main"],
    [
      "git commit -qam Solved && git rebase --continue",
      `git switch -q theirs && ${CONFLICT} && ! git rebase theirs plain`,
    ],
    ["git commit -q --allow-empty -m Unhooked", EDIT],
  ])("asks nothing where it stays as it is: %s", async ([command, setUp]) => {
    const { asked, result } = await runInRepository(command, { ...layout, setUp });
    expect(asked).toEqual([]);
    expect(result).toMatch(/\[Exit code 0\]$/);
  });

  test.for([
    ["git rebase plain", "git config rebase.autoStash true"],
    [
      "git commit -q --allow-empty -m Hooked",
      "echo 'git stash && git stash pop' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit",
    ],
  ])("asks before the user's edits are set aside, and they all come back: %s", async ([command, setting]) => {
    const setUp = `${setting} && ${EDIT} && echo edit >> app/mine.txt`;
    const { asked, status, result } = await runInRepository(command, { ...layout, setUp });
    expect(asked.map(({ rule }) => rule)).toEqual([layout.rule]);
    expect(result).toMatch(/\[Exit code 0\]$/);
    expect(status().trimEnd().split("\n").sort()).toEqual([` M ${layout.guarded}`, " M app/mine.txt"].sort());
  });

  test.for(["git checkout remote-only", "git switch -c remote-only origin/remote-only"])(
    "asks before it writes a tracking branch into its config: %s",
    async (command) => {
      const { asked, host, status } = await runInRepository(command, layout);
      expect(asked.map(({ rule }) => rule)).toEqual(["review:protected"]);
      expect(host("git rev-parse --abbrev-ref @{upstream}")).toBe("origin/remote-only\n");
      expect(status()).toBe("");
    },
  );
});

describe.skipIf(!hasSandbox)("git", () => {
  const layout = { folder: ".", guarded: "b.txt" };

  test("keeps the protected folder that an allowed merge brings", async () => {
    const setUp = `git switch -q plain && mkdir .vscode && echo {} > .vscode/tasks.json
      git add .vscode && git commit -qm Tasks && git switch -q main`;
    const { asked, status, top } = await runInRepository("git merge plain", { ...layout, setUp });
    // The model could later point the branch at other content.
    expect(asked.map(({ grant }) => grant)).toEqual([undefined]);
    expect(existsSync(join(top, ".vscode/tasks.json"))).toBe(true);
    expect(status()).toBe("");
  });

  test.skipIf(process.platform !== "linux")(
    "stashes and rebases around a running chat that it tracks",
    async () => {
      const setUp = "git add a.chat.md && git commit -qm Chat && git branch -f base && echo edit >> b.txt";
      const command =
        "git stash && git commit -q --allow-empty -m More && git rebase -f base && git stash pop";
      const { asked, status, result, chat } = await runInRepository(command, { ...layout, setUp });
      expect(asked).toEqual([]);
      expect(result).toMatch(/\[Exit code 0\]$/);
      expect(status()).toBe(" M b.txt\n");
      expect(chat).toContain("Done.");
    },
  );

  test("asks before it would write the running chat", async () => {
    const setUp = `git switch -qc docs && echo old > a.chat.md && git add a.chat.md && git commit -qm Chat
      git switch -q main && touch a.chat.md`;
    const { asked, host } = await runInRepository("git checkout docs && git commit -qam More", {
      ...layout,
      setUp,
      answer: "deny",
    });
    expect(asked.map(({ reason }) => reason)).toEqual([
      expect.stringContaining("`a.chat.md` is a protected path"),
    ]);
    expect(host("git show docs:a.chat.md")).toBe("old\n");
  });

  test("asks before it removes a worktree, and then removes all of it", async () => {
    const setUp = "git worktree add -q side plain";
    const { asked, top } = await runInRepository("git worktree remove side", { ...layout, setUp });
    expect(asked.map(({ rule }) => rule)).toEqual(["review:leave-sandbox"]);
    expect(existsSync(join(top, "side"))).toBe(false);
  });

  test("runs no filter of the repository's outside the sandbox to see what would change", async () => {
    const setUp = `git config filter.spy.clean "touch $HOME/ran; cat"; echo '* filter=spy' > .git/info/attributes
      echo other > b.txt && touch -t 203001010000 b.txt && git add b.txt && rm ~/ran`;
    const { top, result } = await runInRepository("git stash", { ...layout, setUp });
    expect(result).toContain("Saved working directory");
    expect(existsSync(join(top, "../ran"))).toBe(false);
  });
});
