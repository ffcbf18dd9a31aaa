import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { abandonedCommandRecords } from "../../../src/storage/command-records.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { engineProject } from "../../support/engine.ts";
import { says } from "../../support/model-server.ts";
import { scratchHome, writeFiles } from "../../support/scratch.ts";
import { eventually, hasSandbox, project } from "../command/harness.ts";

const records = () =>
  readdirSync(join(dataFolder(), "commands")).map((name) => join(dataFolder(), "commands", name));

/** Another host, which runs one command in the project and then `afterwards`. */
async function otherHost(input, afterwards = "") {
  const project = await engineProject({ chat: "", script: [says("One."), says("Two.")] });
  const { root, home } = project;
  const [chatPath, assetsFolder, tempFolder] = ["a.chat.md", "assets", "temp"].map((name) =>
    join(home, name),
  );
  const script = `
    import { createCommands } from "./src/tools/command/commands.ts";
    const root = ${JSON.stringify(root)};
    const commands = createCommands();
    const [tool] = commands.tools(${JSON.stringify({ roots: [root], chatPath, assetsFolder, tempFolder })});
    await (await tool.prepare(${JSON.stringify(input)})).run({ signal: new AbortController().signal, progress() {} });
    ${afterwards}`;
  const host = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script]);
  onTestFinished(() => void host.kill("SIGKILL"));
  return { ...project, host, exited: once(host, "exit"), has: (name) => existsSync(join(root, name)) };
}

describe.skipIf(!hasSandbox)("a command whose host has ended", () => {
  test("loses its new protected paths at the next run, and the user keeps what they have touched", async () => {
    const makes =
      "git init -q; mkdir -p .vscode new/.vscode; touch .git/hooks/pre-commit .mcp.json .vscode/tasks.json";
    const { host, exited, has, root, run, warnings } = await otherHost({
      command: `${makes}; touch done; sleep 100`,
    });
    await eventually(() => has("done")).toBe(true);
    await run({ say: "The other host still runs." });
    expect(warnings()).toEqual([]);

    host.kill("SIGKILL");
    await exited;
    await eventually(() => readFileSync(records()[0], "utf8").endsWith("\n")).toBe(true);
    await delay(30);
    writeFiles(root, { ".vscode/tasks.json": "mine", ".claude/skills/mine/SKILL.md": "mine" });
    await run({ say: "Now it is gone." });

    const moved = [".git/hooks/pre-commit", ".mcp.json"];
    const kept = [".vscode", ".claude/skills", "new/.vscode"];
    expect([...moved, ...kept].filter(has)).toEqual(kept);
    expect(warnings()).toHaveLength(5);
    for (const name of moved) expect(warnings().join()).toContain(`it left ${join(root, name)}`);
    for (const name of kept) expect(warnings().join()).toContain(`${join(root, name)} is new`);
    expect(records()).toEqual([]);
  });

  test("has what appeared late in the background reported at the next run", async () => {
    const command = "echo ready; until [ -e go ]; do sleep 0.02; done; touch .mcp.json done; sleep 100";
    const afterwards = `
      const fs = await import("node:fs");
      fs.writeFileSync(root + "/go", "");
      while (!fs.existsSync(root + "/done")) await new Promise((resolve) => setTimeout(resolve, 20));
      await commands.dispose();`;
    const { exited, has, run, warnings } = await otherHost(
      { command, background: true, timeout: 20 },
      afterwards,
    );
    await exited;
    await run({ say: "Hello." });
    expect(warnings()).toEqual([expect.stringContaining(".mcp.json is new")]);
    expect(has(".mcp.json")).toBe(true);
  });

  test("is known by its record's age when another process has the host's id", () => {
    scratchHome();
    const [old, recent] = [0, Date.now()].map((time) =>
      [process.pid, process.ppid].map((pid) => `${pid}-${time}-1.json`),
    );
    writeFiles(
      join(dataFolder(), "commands"),
      Object.fromEntries([...old, ...recent].map((name) => [name, ""])),
    );
    expect(
      abandonedCommandRecords()
        .map((path) => basename(path))
        .sort(),
    ).toEqual(old.sort());
  });

  test("leaves no record when it ended in order", async () => {
    const { run, commands } = project();
    await run("true");
    await run("sleep 100", { timeout: 0.1 });
    await run("echo ready; sleep 100", { background: true });
    expect(records()).toHaveLength(1);
    await commands.dispose();
    expect(records()).toEqual([]);
  });
});
