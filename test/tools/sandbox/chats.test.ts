import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dataFolder } from "../../../src/storage/folders.ts";
import { hasSandbox, project } from "../command/harness.ts";

const CHAT = "# %% user\nRename oldName, on port 3000.\n";
const RENAME = "grep -rl oldName . | xargs sed -i.bak s/oldName/newName/";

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

  test("is seen as it is by a line that names it", async () => {
    const { run, host } = setUp();
    await run("git init -q && git add -f a.chat.md");
    expect(host("git show :a.chat.md")).toBe(CHAT);
  });
});

describe.skipIf(!hasSandbox)("another chat in the workspace", () => {
  test.for([RENAME, "sed -i s/3000/4000/ notes/*", "rm -r notes"])(
    "is kept as it was, and the model is told where: %s",
    async (command) => {
      const { run, root } = project({ "notes/old.chat.md": CHAT, "other.chat.md": "# %% user\n" });
      const { text } = await run(command);
      const [, named, folder] = /chats (.*) were rewritten.* are in (\S+)\. /.exec(text);
      expect(named).toBe(join(root, "notes/old.chat.md"));
      expect(readFileSync(join(folder, named), "utf8")).toBe(CHAT);
    },
  );

  test("is put back after a formatter", async () => {
    const chat = "# %% user\ndef __init__():\n    pass\n";
    const { run, host } = project({ "old.chat.md": chat, "README.md": "__bold__" });
    expect((await run("sed -i 's/__/**/g; s/^ *//' *.md")).text).toContain("have been put back");
    expect(host("cat old.chat.md README.md")).toBe(`${chat}**bold**`);
  });

  test("needs no copy when it is only touched or continued", async () => {
    const { run } = project({ "old.chat.md": CHAT, "other.chat.md": CHAT });
    expect((await run("touch old.*; echo more >> other.*")).text).toBe("(no output)\n[Exit code 0]");
    expect(existsSync(join(dataFolder(), "recovered"))).toBe(false);
  });

  test("is no news when the line names it", async () => {
    const { run } = project({ "old.chat.md": CHAT });
    expect((await run("echo new > old.chat.md")).text).toBe("(no output)\n[Exit code 0]");
    expect(existsSync(join(dataFolder(), "recovered"))).toBe(true);
  });
});
