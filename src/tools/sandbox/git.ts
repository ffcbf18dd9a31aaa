import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { scrubEnvironment } from "../../policy/environment.ts";
import { findProgram } from "./programs.ts";
import { hooksIn } from "./repositories.ts";

/** A folder of hooks outside `.git` counts though it is empty, since any command can fill it. */
export async function hasGitHooks(folder: string, roots: readonly string[]): Promise<boolean> {
  const hooks = (await git(["-C", folder, "rev-parse", "--git-path", "hooks"], roots, "")).toString().trim();
  if (hooks === "") return false;
  return !/(^|\/)\.git\/(.+\/)?hooks$/.test(hooks) || hooksIn(resolve(folder, hooks)).length > 0;
}

/** Empty when git fails. It runs outside the sandbox, so it may start nothing that a repository names. */
export function git(args: readonly string[], roots: readonly string[], input: string): Promise<Buffer> {
  const program = findProgram("git", roots);
  if (!program) return Promise.resolve(Buffer.alloc(0));
  const env = { ...scrubEnvironment(process.env), GIT_ALLOW_PROTOCOL: "none" };
  const options = { env, encoding: "buffer", maxBuffer: 64_000_000, timeout: 10_000 } as const;
  return new Promise((settle) => {
    const child = execFile(program, ["-c", "core.fsmonitor=", ...args], options, (error, stdout) =>
      settle(error ? Buffer.alloc(0) : stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}
