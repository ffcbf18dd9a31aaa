import { existsSync, readdirSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { dataFolder } from "./folders.ts";
import { isAlive } from "./lock.ts";

// A sandboxed command has a file here, named after its host's process, until the protected paths are checked.

let count = 0;

export function newCommandRecord(): string {
  return join(recordsFolder(), `${process.pid}-${Date.now()}-${++count}.json`);
}

/** Those whose host has died. */
export function abandonedCommandRecords(): string[] {
  const folder = recordsFolder();
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter(isAbandoned).map((name) => join(folder, name));
}

/** After a restart of the machine or of a container, another process may have the host's id. */
function isAbandoned(name: string): boolean {
  const [pid = 0, made = 0] = name.split("-").map(Number);
  const seconds = pid === process.pid ? process.uptime() : uptime();
  return !isAlive(pid) || made < Date.now() - seconds * 1000;
}

function recordsFolder(): string {
  return join(dataFolder(), "commands");
}
