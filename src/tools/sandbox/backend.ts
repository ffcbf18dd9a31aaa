import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { bubblewrap } from "./bubblewrap.ts";
import { resolved } from "./files.ts";
import { arrange, type Backend, type Layout } from "./layout.ts";
import { findProgram } from "./programs.ts";
import { seatbelt } from "./seatbelt.ts";

const PROBE_SCRIPT = `echo > made; echo > ../outside/made; read -r line < secret; echo "read:$line"`;

const probed = new Map<string, Promise<Backend | undefined>>();

/** Whether commands in these roots are confined. */
export async function sandboxAvailable(roots: readonly string[] = [process.cwd()]): Promise<boolean> {
  return (await findBackend(roots)) !== undefined;
}

/**
 * This machine's sandbox, once it is seen to work, or undefined at once where there is none to try. A `bwrap` in the
 * roots may be a command's, and never runs.
 */
export function findBackend(roots: readonly string[]): Promise<Backend | undefined> | undefined {
  if (process.platform === "darwin") return ifConfining("seatbelt", seatbelt);
  const program = process.platform === "linux" ? findProgram("bwrap", roots) : undefined;
  return program === undefined ? undefined : ifConfining(program, bubblewrap(program));
}

function ifConfining(name: string, backend: Backend): Promise<Backend | undefined> {
  const verdict = probed.get(name) ?? confines(backend).then((works) => (works ? backend : undefined));
  probed.set(name, verdict);
  return verdict;
}

/** Tries the sandbox on scratch files. Containers and security modules often let one start but not work. */
export async function confines(backend: Backend, network: Layout["network"] = "none"): Promise<boolean> {
  let home: string | undefined;
  try {
    home = resolved(mkdtempSync(join(tmpdir(), "chatmd-probe-")));
    const [cwd, outside] = [join(home, "inside"), join(home, "outside")];
    for (const folder of [cwd, outside]) mkdirSync(folder);
    writeFileSync(join(cwd, "secret"), "secret\n");
    const rules = arrange([
      { kind: "write", path: cwd },
      { kind: "hideFile", path: join(cwd, "secret") },
    ]);
    const [program = "", ...args] = backend({ ...rules, home, cwd, tempFolder: cwd, network });
    const { stdout } = await promisify(execFile)(program, [...args, "/bin/sh", "-c", PROBE_SCRIPT], {
      cwd,
      timeout: 10_000,
    });
    return stdout === "read:\n" && existsSync(join(cwd, "made")) && !existsSync(join(outside, "made"));
  } catch {
    return false;
  } finally {
    if (home) rmSync(home, { recursive: true, force: true });
  }
}
