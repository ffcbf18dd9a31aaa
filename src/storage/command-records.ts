import { existsSync, readdirSync } from "node:fs";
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
  return names.filter((name) => !isAlive(Number.parseInt(name, 10))).map((name) => join(folder, name));
}

function recordsFolder(): string {
  return join(dataFolder(), "commands");
}
