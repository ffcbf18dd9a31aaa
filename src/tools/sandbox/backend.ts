import { bubblewrap } from "./bubblewrap.ts";
import type { Backend } from "./layout.ts";
import { confines } from "./probe.ts";
import { findProgram } from "./programs.ts";
import { seatbelt } from "./seatbelt.ts";

const probed = new Map<string, Promise<Backend | undefined>>();

/** This machine's sandbox, if it has one that works. */
export async function findBackend(roots: readonly string[]): Promise<Backend | undefined> {
  if (process.platform === "darwin") return ifConfining("seatbelt", seatbelt);
  const program = process.platform === "linux" ? findProgram("bwrap", roots) : undefined;
  return program === undefined ? undefined : ifConfining(program, bubblewrap(program));
}

function ifConfining(name: string, backend: Backend): Promise<Backend | undefined> {
  const verdict = probed.get(name) ?? confines(backend).then((works) => (works ? backend : undefined));
  probed.set(name, verdict);
  return verdict;
}
