import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { resolved } from "./files.ts";

/** A file with this content, kept where no command can swap it for a link to something else. */
export function standIn(content: string | Buffer, executable = false): string {
  const path = join(
    resolved(dataFolder()),
    "sandbox",
    sha256(content).slice(0, 32) + (executable ? "x" : ""),
  );
  if (existsSync(path)) return path;
  writePrivateFile(path, content);
  if (executable) chmodSync(path, 0o700);
  return path;
}
