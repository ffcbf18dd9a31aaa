import { existsSync } from "node:fs";
import { join } from "node:path";

/** The binary that ships beside the bundle. Platforms that have none use the one on PATH. */
export function ripgrepPath(): string {
  const name = process.platform === "win32" ? "rg.exe" : "rg";
  const bundled = join(import.meta.dirname, "rg", `${process.platform}-${process.arch}`, name);
  return existsSync(bundled) ? bundled : name;
}
