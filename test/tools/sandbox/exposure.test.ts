import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { eventually, hasSandbox, project, uniqueSleep } from "../command/harness.ts";

const SECRET = "planted-secret";
const SERVER = { background: true, timeout: 20 };
const untilReadable = (path) => `until cat ${path} >/dev/null 2>&1; do sleep 0.01; done`;

/** As an editor saves. */
function save(path, text) {
  writeFileSync(`${path}~`, text);
  renameSync(`${path}~`, path);
}

/** Deeper than any folder that is watched. */
function unwatchedFolder() {
  const crowd = Array.from({ length: 300 }, (_, index) => [`crowd/${index}/a`, ""]);
  return { ...Object.fromEntries(crowd), "far/away/app/a": "" };
}

describe.skipIf(!hasSandbox || process.platform !== "linux")(
  "a sensitive file that changes under a command",
  () => {
    test.for([
      ["replaced", { ".env": "KEY=old" }, ".env"],
      ["created", {}, ".env"],
      ["created where nothing watches", unwatchedFolder(), "far/away/app/.env"],
    ])("stops a server, and reaches no result, log or live view: %s", async ([, files, path]) => {
      const { run, check, root, workspace, host } = project(files);
      const logs = `seq 20000; cat ${path}; base64 ${path}; seq 20000`;
      await run(`echo ready; ${untilReadable(path)}; ${logs}; sleep 100`, SERVER);
      let shown = "";
      const checked = check({ id: 1, wait: 20 }, { progress: (text) => (shown += text) });
      save(join(root, path), `KEY=${SECRET}\n`);
      const { text } = await checked;
      expect(text).toMatch(/Stopped.*\.env was created or replaced.*Start it again/s);
      const stored = host(`find ${workspace.tempFolder} -type f -exec cat {} +`);
      expect(text + shown + stored).not.toMatch(new RegExp(`${SECRET}|${btoa("KEY=planted-")}`));
      expect((await run(`cat ${path}`)).text).toContain("are hidden");
    });

    test("is masked in the logs that a stopped server wrote by itself", async () => {
      const { run, check, root } = project(unwatchedFolder());
      const clearance = { reach: "sandbox", openings: [], targets: [join(root, "dev.log")], programs: [] };
      const path = "far/away/app/.env";
      await run(
        `echo ready; ${untilReadable(path)}; cp ${path} dev.log; cp dev.log /tmp; echo logged; sleep 100`,
        SERVER,
        {
          clearance,
        },
      );
      await check({ id: 1, wait: 0.3 });
      save(join(root, path), `KEY=${SECRET}\n`);
      await check({ id: 1, wait: 20 });
      expect((await run("cat dev.log /tmp/dev.log")).text).toMatch(/^(\(hidden\)\n){2}\[Exit code 0/);
    });

    test("stops a server that says nothing, before anyone checks it", async () => {
      const sleep = uniqueSleep();
      const { run, check, root } = project({ "web/a": "" });
      await run(`echo ready; ${sleep.command}`, SERVER);
      await check({ id: 1, wait: 0.3 });
      expect(sleep.count()).toBe(1);
      save(join(root, "web/.env.local"), SECRET);
      await eventually(sleep.count).toBe(0);
      rmSync(join(root, "web/.env.local"));
      expect((await check({ id: 1 })).text).toContain(".env.local was created");
    });

    test("stops a server before the next command can ask it", async () => {
      const sleep = uniqueSleep();
      const { run, check, root } = project(unwatchedFolder());
      await run(`echo ready; ${sleep.command}`, SERVER);
      await check({ id: 1, wait: 0.3 });
      save(join(root, "far/away/app/.env"), SECRET);
      expect((await run("true")).text).toContain("background command 1 has been stopped");
      expect(sleep.count()).toBe(0);
    });

    test("counts when git tracks it and it is edited in place", async () => {
      const { run, check, root, host } = project({ ".env": "PORT=1\n" });
      host("git init -q && git add .env");
      await run("echo ready; until grep KEY .env; do sleep 0.01; done; sleep 100", SERVER);
      writeFiles(root, { ".env": `KEY=${SECRET}\n` });
      const { text } = await check({ id: 1, wait: 20 });
      expect(text).toContain("Stopped");
      expect(text).not.toContain(SECRET);
    });

    test("leaves a server running when the hidden file is edited in place", async () => {
      const { run, check, root } = project({ ".env": "KEY=old" });
      await run(`echo ready; ${untilReadable("go")}; cat .env; sleep 100`, SERVER);
      writeFiles(root, { ".env": `KEY=${SECRET}`, go: "" });
      expect((await check({ id: 1, wait: 0.3 })).text).toMatch(
        /^cat: .env: Permission denied.*Still running/s,
      );
    });

    test("leaves a server running when the hidden file is removed, until another is there", async () => {
      const { run, check, root } = project({ ".env": "KEY=old" });
      await run("echo ready; sleep 100", SERVER);
      rmSync(join(root, ".env"));
      expect((await check({ id: 1 })).text).toContain("Still running");
      save(join(root, ".env"), SECRET);
      expect((await check({ id: 1 })).text).toContain("Stopped");
    });

    test("stops a server only if it outlasts the foreground command that it appeared under", async () => {
      const sleep = uniqueSleep();
      const { run, check } = project();
      await run(`echo ready; ${sleep.command}`, SERVER);
      await run("sleep 0.15; echo A=1 > .env; sleep 0.2; rm .env");
      expect((await check({ id: 1 })).text).toContain("Still running");
      await run("echo A=1 > .env; sleep 0.2");
      await eventually(sleep.count).toBe(0);
    });

    test("leaves background tests the fixture that they make with its folder, until it is edited", async () => {
      const { run, check, root } = project();
      await run(`echo ready; ${untilReadable("go")}; mkdir case; echo A=1 > case/.env; sleep 100`, SERVER);
      writeFiles(root, { go: "" });
      await eventually(() => existsSync(join(root, "case/.env"))).toBe(true);
      expect((await check({ id: 1, wait: 1.1 })).text).toContain("Still running");
      writeFiles(root, { "case/.env": SECRET });
      expect((await check({ id: 1 })).text).toContain("Stopped");
    });

    test("masks no common word, variable name or ruler, and holds back no harmless line", async () => {
      const { run } = project({
        fixture: `# ${"=".repeat(20)}\n# ${"-".repeat(20)}\nMODE=development\nPUBLIC_API_BASE_URL=http://localhost:3000\nDB_PASS=sunshine\n`,
      });
      const harmless = `${"=".repeat(30)} ${"-".repeat(30)} development PUBLIC_API_BASE_URL http://localhost:3000`;
      const { text } = await run(`cp fixture .env; printf '${harmless} sunshine ready!'; sleep 100`, SERVER);
      expect(text.split("\n")[0]).toBe(`${harmless} (hidden) ready!`);
    });

    test("ends a foreground command when it is replaced", async () => {
      const { run, root } = project({ ".env": "KEY=old" });
      const progress = () => save(join(root, ".env"), `KEY=${SECRET}`);
      const command = `echo before; ${untilReadable(".env")}; cat .env; sleep 100`;
      expect(await run(command, {}, { progress })).toEqual({
        text: expect.stringMatching(/^before\n\[Stopped.*withheld/s),
        isError: true,
      });
    });

    test("is masked in a foreground command's output when it is new, however that is cut", async () => {
      const { run, root } = project();
      const content = `export A="${SECRET}" # note\nURL=pg://me:pass-word@db/x\nPORT=3000\n`;
      const progress = () => existsSync(join(root, ".env")) || save(join(root, ".env"), content);
      const prints = "echo $A $PORT pass-word; printf planted; sleep 0.2; echo -secret; tail -1 .env";
      const { text } = await run(
        `echo before; ${untilReadable(".env")}; . ./.env; ${prints}`,
        {},
        { progress },
      );
      expect(text).toMatch(
        /^before\n\(hidden\) 3000 \(hidden\)\n\(hidden\)\n\(hidden\)\n\[Exit code 0\]\n.*stands for/,
      );
    });

    test("leaves a server the settings that it starts with and the certificate that it makes later", async () => {
      const { run, check, host, root } = project();
      const makesKey = `echo ${SECRET} > dev.key; cat dev.key; wc -c < dev.key; cat .env.made | wc -l; touch done`;
      await run(`echo A=1 > .env.made; echo ready; ${untilReadable("go")}; ${makesKey}; sleep 100`, SERVER);
      host("touch go");
      await eventually(() => existsSync(join(root, "done"))).toBe(true);
      expect((await check({ id: 1, wait: 0.2 })).text).toMatch(/^\(hidden\)\n15\n1\n\[Still running/);
    });

    test("is masked, and stops nothing, when it lies outside the project", async () => {
      const { run, check, home } = project({}, { home: { "other/.env": "KEY=old" } });
      await run(
        `echo ready; ${untilReadable("~/other/.env")}; cat ~/other/.env; echo END; sleep 100`,
        SERVER,
      );
      const cancel = new AbortController();
      const progress = (text) => text.includes("END") && cancel.abort();
      const checked = check({ id: 1, wait: 20 }, { signal: cancel.signal, progress });
      save(join(home, "other/.env"), `KEY=${SECRET}\n`);
      expect((await checked).text).toMatch(/^\(hidden\)\nEND\n\[Still running/);
    });
  },
);
