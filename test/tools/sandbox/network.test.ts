import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../support/scratch.ts";
import { hasSandbox, hostServer, project } from "../command/harness.ts";

const FILES = {
  "get.js": `const [where] = process.argv.slice(2);
    require("http").get(/^[/@]/.test(where) ? { socketPath: where.replace(/^@/, "\\0") } : "http://127.0.0.1:" + where, (reply) => reply.pipe(process.stdout));`,
  "serve.js": `const server = require("http").createServer((_, reply) => reply.end("from the job"));
    server.listen(process.argv[2] ?? { port: 0, host: "127.0.0.1" }, () => console.log("listening on " + server.address().port));`,
};

const hasLandlockScopes =
  process.platform === "linux" && spawnSync("perl", ["-e", "exit(syscall(444, 0, 0, 1) < 6)"]).status === 0;

const portIn = (text) => /listening on (\d+)/.exec(text)[1];
const SERVER = { background: true, timeout: 20 };

describe.skipIf(!hasSandbox)("the network in the sandbox", () => {
  test("lets a later command reach a server in the background", async () => {
    const { run, check } = project(FILES);
    const first = portIn((await run("node serve.js", SERVER)).text);
    const second = portIn((await run("node serve.js", SERVER)).text);
    expect((await run(`node get.js ${first}`)).text).toContain("from the job");
    await check({ id: 1, stop: true });
    expect((await run(`node get.js ${second}`)).text).toContain("from the job");
  });

  test.for([false, true])("has none of the host's unix sockets (network: %s)", async (network) => {
    const { run, home, root } = project(FILES);
    for (const folder of [home, root, scratchFolder()]) {
      const socket = await hostServer(join(folder, "service.sock"));
      expect((await run(`node get.js ${socket}`, { network })).text).toMatch(/connect E[A-Z]+/);
      expect((await run(`node get.js ${socket}`, { leave_sandbox: true })).text).toContain("from the host");
    }
  });

  test("has a job's own unix socket", async () => {
    const { run } = project(FILES);
    await run("node serve.js $TMPDIR/own.sock", SERVER);
    expect((await run("node get.js $TMPDIR/own.sock")).text).toContain("from the job");
  });
});

describe.skipIf(!hasSandbox || process.platform !== "linux")("a loopback of the sandbox's own", () => {
  test("has no host server, and says what to pass", async () => {
    const { port } = await hostServer();
    const { run } = project(FILES);
    expect((await run(`node get.js ${port}`)).text).toMatch(/ECONNREFUSED.*Sandbox: .*network: true/s);
    expect((await run(`node get.js ${port}`, { network: true })).text).toContain("from the host");
    await run("node serve.js", SERVER);
    expect((await run(`node get.js ${port}`)).text).toMatch(/ECONNREFUSED.*Sandbox: .*network: true/s);
  });

  test("is out of the browser's reach unless the server asks for the network", async () => {
    const { run } = project(FILES);
    expect((await run("node serve.js", SERVER)).text).toMatch(/browser does not.*network: true/);
    const port = portIn((await run("node serve.js", { ...SERVER, network: true })).text);
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe("from the job");
  });

  test.for([false, true])("has no abstract socket of the host's (network: %s)", async (network, { skip }) => {
    skip(network && !hasLandlockScopes, "needs perl, and Landlock from Linux 6.12");
    const name = `chatmd-test-${process.pid}-${network}`;
    await hostServer(`\0${name}`);
    const { run } = project(FILES);
    expect((await run(`node get.js @${name}`, { network })).text).toMatch(/connect E[A-Z]+/);
    expect((await run(`node get.js @${name}`, { leave_sandbox: true })).text).toContain("from the host");
  });

  test("comes with no view of other processes", async () => {
    const { text } = await project().run("cat /proc/[0-9]*/comm; grep CapEff /proc/self/status");
    expect(text).toMatch(/^bwrap\nbash\nCapEff:\s0+\n/);
  });
});
