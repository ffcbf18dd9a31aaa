import { spawn } from "node:child_process";
import { confines } from "./backend.ts";
import type { Backend } from "./layout.ts";
import { findProgram } from "./programs.ts";

interface Loopback {
  /** The sandbox, started inside the shared network namespace. */
  readonly backend: Backend;
  release(): void;
}

let shared: { readonly opening: Promise<Loopback | undefined>; users: number } | undefined;

/**
 * On Linux each offline command has a loopback of its own. For `curl localhost` to find a server in the
 * background, that job opens one network namespace, which every offline command enters while it is in use.
 */
export async function joinLoopback(
  backend: Backend,
  roots: readonly string[],
  opens: boolean,
): Promise<Loopback | undefined> {
  if (process.platform !== "linux" || (!shared && !opens)) return undefined;
  shared ??= { opening: open(backend, roots), users: 0 };
  const joined = shared;
  joined.users++;
  const loopback = await joined.opening;
  const release = (): void => {
    if (--joined.users > 0) return;
    shared = undefined;
    loopback?.release();
  };
  if (!loopback) release();
  return loopback && { backend: loopback.backend, release };
}

async function open(sandbox: Backend, roots: readonly string[]): Promise<Loopback | undefined> {
  const [bwrap, nsenter] = [findProgram("bwrap", roots), findProgram("nsenter", roots)];
  if (!bwrap || !nsenter) return undefined;
  const namespace = ["--unshare-user", "--unshare-net", "--dev-bind", "/", "/"];
  // It holds the namespace until its stdin closes, which the end of the host does too.
  const holder = spawn(bwrap, [...namespace, "/bin/sh", "-c", "echo $$; read -r _"], {
    cwd: "/",
    env: {},
    detached: true,
  });
  const pid = await new Promise<string | undefined>((resolve) => {
    holder.stdout.once("data", (line: Buffer) => resolve(line.toString().trim()));
    holder.once("error", () => resolve(undefined)).once("close", () => resolve(undefined));
  });
  if (!pid) return undefined;
  const enter = [nsenter, "--target", pid, "--user", "--net", "--preserve-credentials"];
  const backend: Backend = (layout) => [...enter, ...sandbox(layout)];
  const release = (): void => void holder.stdin.destroy();
  if (await confines(backend, "shared")) return { backend, release };
  release();
  return undefined;
}
