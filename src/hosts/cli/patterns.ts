import { existsSync } from "node:fs";
import { join } from "node:path";
import { escapePath, globSync } from "tinyglobby";

/** No shell on Windows expands `*` and `?`. As in a shell, a pattern that matches nothing stays as it is. */
export function expandPatterns(names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const matches = /[*?]/.test(name) && !existsSync(name) ? matchesOf(name) : [];
    return matches.length > 0 ? matches : name;
  });
}

function matchesOf(name: string): string[] {
  const onWindows = process.platform === "win32";
  const pattern = onWindows ? name.replaceAll("\\", "/") : name;
  // The search starts in the folder before the first wildcard, which may lie on another drive.
  const [folder = ""] = /^[^*?]*\//.exec(pattern) ?? [];
  const options = {
    cwd: folder || ".",
    caseSensitiveMatch: !onWindows,
    expandDirectories: false,
    onlyFiles: false,
  };
  const matches = globSync(pattern.slice(folder.length).replace(/[^*?]+/g, escapePath), options);
  return matches.map((match) => join(folder, match)).sort();
}
