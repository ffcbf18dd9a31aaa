import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { programsOf } from "../../../src/policy/shell/decide-command.ts";
import { partsOf } from "../../../src/policy/shell/walk.ts";
import { createCommands } from "../../../src/tools/command/commands.ts";
import { sandboxAvailable } from "../../../src/tools/sandbox/backend.ts";
import { scratchHome, writeFiles } from "../../support/scratch.ts";

export const hasSandbox = await sandboxAvailable();

/** The ways to run a command that exist on this machine. */
export const MODES = [
  { mode: "unconfined", skip: false, options: { leave_sandbox: true } },
  { mode: "in the sandbox", skip: !hasSandbox, options: {} },
];

const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

/** The command tools on a scratch project in a scratch home. */
export function project(files = {}, { home: homeFiles = {}, options = {}, roots = ["project"] } = {}) {
  const home = scratchHome({ ".gitconfig": GIT_CONFIG, ...homeFiles });
  const workspace = {
    roots: roots.map((name) => join(home, name)),
    chatPath: join(home, ".local/share/chatmd/chats/work.chat.md"),
    assetsFolder: join(home, ".local/share/chatmd/chats/assets"),
    tempFolder: join(home, ".local/share/chatmd/t"),
  };
  const [root] = workspace.roots;
  for (const folder of workspace.roots) mkdirSync(folder, { recursive: true });
  writeFiles(root, files);
  const commands = createCommands();
  onTestFinished(() => commands.dispose());

  async function call(name, input, context) {
    const tool = commands.tools(workspace).find((tool) => tool.name === name);
    const prepared = await tool.prepare(input);
    const reach = input.leave_sandbox ? "unconfined" : input.network ? "network" : "sandbox";
    const places = { home, tempFolders: [], platform: "linux" };
    const programs = programsOf(partsOf(input.command ?? "", workspace.roots[0], places), places);
    const clearance = { reach, openings: [], targets: [], programs };
    const output = await prepared.run({
      signal: new AbortController().signal,
      progress() {},
      clearance,
      ...context,
    });
    return { text: output.content[0].text, isError: output.isError };
  }
  return {
    home,
    root,
    workspace,
    commands,
    run: (command, input = {}, context = {}) =>
      call("run_command", { command, ...options, ...input }, context),
    check: (input, context = {}) => call("check_command", input, context),
    /** Runs outside the product, to set a test up or to see what really happened. */
    host: (command, cwd = root) =>
      execFileSync("sh", ["-c", command], { cwd, encoding: "utf8", stdio: "pipe" }),
  };
}

/** A `sleep` whose processes can be told from all others, in any PID namespace. */
export function uniqueSleep() {
  const command = `sleep 100.${Math.floor(Math.random() * 1e9)}`;
  const count = () =>
    spawnSync("ps", ["-A", "-o", "args="], { encoding: "utf8" })
      .stdout.split("\n")
      .filter((line) => line.trim() === command).length;
  return { command, count };
}

export const eventually = (probe) => expect.poll(probe, { timeout: 15_000 });

/** A server of this process. On Linux, an offline command does not see it. */
export async function hostServer(address = { port: 0, host: "127.0.0.1" }) {
  const server = createServer((_, reply) => reply.end("from the host")).listen(address);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server.address();
}
