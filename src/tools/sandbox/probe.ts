import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { resolved } from "./files.ts";
import { arrange, type Backend, type Layout } from "./layout.ts";

const TRIAL = `echo > made; echo > ../outside/made; read -r line < secret; echo "read:$line"`;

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
    const { stdout } = await promisify(execFile)(program, [...args, "/bin/sh", "-c", TRIAL], {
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
