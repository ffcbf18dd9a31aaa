import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { stopTree } from "../../../src/tools/mcp/stdio/process-tree.ts";
import { windowsLaunch } from "../../../src/tools/mcp/stdio/windows-launch.ts";
import { scratchFolder } from "../../support/scratch.ts";

const FILES = [
  ...["npx.cmd", ".\\npx.cmd", "bin\\npx.cmd", "planted.cmd", ".\\planted.cmd"],
  ...["C:\\Program Files\\nodejs\\npx", "C:\\Program Files\\nodejs\\npx.cmd"],
  ...["C:\\tools\\uvx.exe", "C:\\tools\\python3.12.exe", "D:\\own\\npx.exe"],
];
const INHERITED = { Path: '.;bin;;"C:\\Program Files\\nodejs\\";C:\\tools', PATHEXT: ".EXE;.CMD" };
const launch = (command, own = {}) => windowsLaunch(command, INHERITED, own, (path) => FILES.includes(path));

test.each([
  ["npx", "C:\\Program Files\\nodejs\\npx.cmd"],
  ["npx.cmd", "C:\\Program Files\\nodejs\\npx.cmd"],
  ["uvx", "C:\\tools\\uvx.exe"],
  ["python3.12", "C:\\tools\\python3.12.exe"],
  [".\\server.exe", ".\\server.exe"],
  ["planted", undefined],
])("%s is %s, and never a file of the working folder", (command, program) => {
  expect(launch(command).program).toBe(program);
});

test("a server's own variable replaces the inherited one in any letter case", () => {
  expect(launch("npx", { PATH: "D:\\own" })).toEqual({
    program: "D:\\own\\npx.exe",
    env: { PATH: "D:\\own", PATHEXT: ".EXE;.CMD", NoDefaultCurrentDirectoryInExePath: "1" },
  });
});

describe.skipIf(process.platform === "win32")("stopping, with a slow stand-in for taskkill", () => {
  async function stop(program: string) {
    // Elsewhere its full path is just a name, which is found on PATH.
    const name = "C:\\Windows\\System32\\taskkill.exe";
    const folder = scratchFolder({
      [name]: '#!/bin/sh\nsleep 1; kill -9 "$2"; echo "$@" > "$(dirname "$0")/asked"',
    });
    chmodSync(join(folder, name), 0o755);
    vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
    const child = spawn("sh", ["-c", program]);
    onTestFinished(() => void [child.kill(), vi.unstubAllEnvs()]);
    await stopTree(child, once(child, "close"), "win32");
    const asked = join(folder, "asked");
    return { pid: child.pid, asked: existsSync(asked) && readFileSync(asked, "utf8") };
  }

  test("a server that stays is ended with its tree before the host goes on", async () => {
    const { pid, asked } = await stop("exec sleep 30");
    expect(asked).toBe(`/pid ${pid} /t /f\n`);
  });

  test("the id of one that has left is not used", async () => {
    expect((await stop("exec cat")).asked).toBe(false);
  });
});
