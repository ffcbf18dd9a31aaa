import { statOf } from "../sandbox/files.ts";

/** Notes how these paths are now. The result tells which of them have changed since. */
export function watchChanges(paths: readonly string[]): () => string[] {
  const before = paths.map(versionOf);
  return () => paths.filter((path, index) => versionOf(path) !== before[index]);
}

/** A folder counts only when it comes or goes: its time moves with any file in it. */
function versionOf(path: string): string | undefined {
  const stat = statOf(path);
  return stat && (stat.isDirectory() ? "folder" : [stat.ino, stat.size, stat.ctimeMs].join());
}
