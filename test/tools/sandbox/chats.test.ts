import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { dataFolder } from "../../../src/storage/folders.ts";
import { lockChat } from "../../../src/storage/lock.ts";
import { eventually, hasSandbox, MODES, project } from "../command/harness.ts";

const CHAT = "# %% user\nRename oldName, on port 3000.\n";
const RENAME = "grep -rl oldName . | xargs sed -i.bak s/oldName/newName/";

/** The old version that a result points to, by its chat. */
function keptBy(text: string) {
  const [, chat, folder] = /chats (.*) were rewritten.* are in (\S+)\. /.exec(text) ?? [];
  return chat ? { [chat]: readFileSync(join(folder, chat), "utf8") } : {};
}

describe.runIf(hasSandbox && process.platform === "linux")("the running chat", () => {
  const setUp = () => {
    const made = project({ "a.chat.md": CHAT, "a.js": "oldName", "z.js": "oldName" });
    made.workspace.chatPath = join(made.root, "a.chat.md");
    return made;
  };

  test("does not stop a rename across files half way", async () => {
    const { run, host } = setUp();
    expect((await run(RENAME)).text).toBe("(no output)\n[Exit code 0]");
    expect(host("cat a.js z.js a.chat.md")).toBe(`newNamenewName${CHAT}`);
  });

  test.for(["; git diff --stat", " && sh -n z.js && node --version"])(
    "nor one followed by %s",
    async (rest) => {
      const { run, host } = setUp();
      host("git init -q && git add *.js");
      await run(`grep -rl oldName --exclude-dir=.git . | sort | xargs sed -i.bak s/oldName/newName/ ${rest}`);
      expect(host("cat a.js z.js")).toBe("newNamenewName");
    },
  );

  test.for(["sed -i s/old/new/ a.js && sh release.sh", "sh release.sh | grep changed", "make lint"])(
    "is never committed as a placeholder by a script: %s",
    async (command) => {
      const { run, host } = setUp();
      host(
        "echo 'echo >> z.js; git commit -am Release' > release.sh; echo 'lint:; sh release.sh' > Makefile",
      );
      host("git init -q && git add -A && git commit -qm First");
      await run(command);
      expect(host("git log -1 --format=%s; git show HEAD:a.chat.md")).toBe(`Release\n${CHAT}`);
    },
  );

  test.for([
    ["cat *.md | sed s/x/y/ | grep . > copy", "cat copy"],
    ["grep -c . a.chat.md > /dev/null; cat a.chat.md > copy", "cat copy"],
    ["grep -r x .; git init -q && git add -f .", "git show :a.chat.md"],
    ["sed -i s/x/y/ a.js && mkdir to && cp *.md to", "cat to/a.chat.md"],
  ])("is seen as it is by a line that names, adds or copies it: %s", async ([command, show]) => {
    const { run, host } = setUp();
    await run(command);
    expect(host(show)).toBe(CHAT);
  });

  test("is left out of a sub-task's commit", async () => {
    const { run, host, workspace, root } = setUp();
    Object.assign(workspace, {
      parentPath: workspace.chatPath,
      chatPath: join(root, "cmdassets/task.chat.md"),
    });
    await run("git init -q && git add -A");
    expect(host("git ls-files")).toBe("a.js\nz.js\n");
  });

  test("of another process is guarded and left out too", async () => {
    const { run, host, root } = project({ "b.chat.md": CHAT, "a.js": "oldName" });
    onTestFinished(lockChat(join(root, "b.chat.md")));
    expect((await run(RENAME)).isError).toBe(false);
    await run("echo more >> b.chat.md; git init -q && git add -A");
    expect(host("cat b.chat.md")).toBe(CHAT);
    expect(host("git ls-files '*.md*'")).toBe("");
  });
});

describe.for(MODES.filter(({ skip }) => !skip))("another chat in the workspace, $mode", ({ options }) => {
  const setUp = (files) => project(files, { options });

  test.for([RENAME, "sed -i s/3000/4000/ notes/*; git commit -m 'fix merge bug'", "rm -r notes"])(
    "is kept as it was, and the model is told where: %s",
    async (command) => {
      const { run, root } = setUp({ "notes/old.chat.md": CHAT, "other.chat.md": "# %% user\n" });
      const { text } = await run(command);
      expect(keptBy(text)).toEqual({ [join(root, "notes/old.chat.md")]: CHAT });
    },
  );

  const CODE = "# %% user\ndef __init__():\n    a < b\n";
  test.for([
    ["a formatter", "format", "s/__/**/g; s/^ *//", CODE],
    ["no script of another name", "edit", "s/__/**/g", CODE.replaceAll("__", "**")],
    ["no change of an operator", "format", "s/</>=/", CODE.replace("<", ">=")],
  ])("is put back after %s", async ([, target, edit, expected]) => {
    const { run, host } = setUp({ "old.chat.md": CODE, Makefile: `${target}:\n\tsed -i '${edit}' *.md\n` });
    expect((await run(`make ${target}`)).text).toContain(join(dataFolder(), "recovered"));
    expect(host("cat old.chat.md")).toBe(expected);
  });

  test("needs no copy when it is only touched or continued", async () => {
    const { run } = setUp({ "old.chat.md": CHAT, "other.chat.md": CHAT });
    expect((await run("touch old.*; echo more >> other.*")).text).toBe("(no output)\n[Exit code 0]");
    expect(existsSync(join(dataFolder(), "recovered"))).toBe(false);
  });

  const WHEN_TOLD = "echo ready; until [ -e go ]; do sleep 0.02; done; sed -i.bak s/oldName/newName/ *.md";

  test("is kept from a background command, as the last command found it", async () => {
    const { run, check, host, root } = setUp({ "old.chat.md": CHAT });
    await run(WHEN_TOLD, { background: true });
    host("echo More. >> old.chat.md");
    await run("true");
    host("touch go");
    const { text } = await check({ id: 1, wait: 10 });
    expect(keptBy(text)).toEqual({ [join(root, "old.chat.md")]: `${CHAT}More.\n` });
  });

  test("is kept from a background command that nobody asks about", async () => {
    const { run, host, commands } = setUp({ "old.chat.md": CHAT });
    await run(`${WHEN_TOLD}; sleep 100`, { background: true });
    host("touch go");
    await eventually(() => host("cat old.chat.md")).toContain("newName");
    await commands.dispose();
    expect(host(`find ${dataFolder()}/recovered -type f -exec cat {} +`)).toBe(CHAT);
  });

  test("is not laid at the door of a server too", async () => {
    const { run, check } = setUp({ "old.chat.md": CHAT });
    await run("echo ready; sleep 100", { background: true });
    expect((await run(RENAME)).text).toContain("were rewritten");
    expect((await check({ id: 1 })).text).toBe("(no output)\n[Still running.]");
  });

  test("is no news when the line names it", async () => {
    const { run } = setUp({ "old.chat.md": CHAT });
    expect((await run("echo new > old.chat.md")).text).toBe("(no output)\n[Exit code 0]");
    expect(existsSync(join(dataFolder(), "recovered"))).toBe(true);
  });
});

describe.skipIf(process.platform === "win32")("the copies of a chat", () => {
  test.for([
    ["continued", "echo More >> old.chat.md", 1],
    ["edited", "sed -i.bak s/port/pport/ old.chat.md", 4],
  ])("do not pile up while it is %s", async ([, change, count]) => {
    const { run, host } = project({ "old.chat.md": CHAT });
    for (let round = 0; round < 7; round++) {
      host(change);
      await run("touch a");
    }
    expect(host(`grep -rl oldName ${dataFolder()}`).trim().split("\n")).toHaveLength(count);
  });

  test("serve a command that outlasts a later one", async () => {
    const { run, host, root } = project({ "old.chat.md": CHAT });
    const chat = join(root, "old.chat.md");
    const slow = run("touch began; until [ -e go ]; do sleep 0.02; done; rm *.md");
    await eventually(() => existsSync(join(root, "began"))).toBe(true);
    host("echo More >> old.chat.md");
    await run("touch a");
    host("touch go");
    expect(keptBy((await slow).text)).toEqual({ [chat]: `${CHAT}More\n` });
  });
});

describe("a running chat outside the sandbox", () => {
  const CALLING = `${CHAT}# %% assistant\n<cmd:tool_call>\n</cmd:tool_call>\n# %% user\nA draft\n`;

  test.for([
    ["is kept when its turns are rewritten", "s/oldName/newName/", [CALLING]],
    ["needs no copy for a change below its call", "s/draft/thought/", []],
  ])("%s", async ([, edit, expected]) => {
    const { run, root } = project({ "b.chat.md": CALLING });
    onTestFinished(lockChat(join(root, "b.chat.md")));
    const { text } = await run(`sed -i.bak ${edit} *.md`, { leave_sandbox: true });
    expect(Object.values(keptBy(text))).toEqual(expected);
  });
});
