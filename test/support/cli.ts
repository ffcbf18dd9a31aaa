import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratchProject } from "./project.ts";
import { homeVariables } from "./scratch.ts";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");

/** Only what the CLI needs, so that no real key or proxy of this machine reaches it. */
export function cliEnvironment(home: string) {
  return { PATH: process.env.PATH, ...homeVariables(home), LANG: "en_US.UTF-8" };
}

/** A scratch project with the built CLI. */
export async function cliProject(options = {}) {
  const project = await scratchProject(options);
  function start(args: string[], { input = "", env = {} } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: project.root,
      env: { ...cliEnvironment(project.home), ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
  }
  return { ...project, start, chatmd: (args: string[], more?: object) => start(args, more).ended };
}
