import { join } from "node:path";
import type { Effect } from "../../src/policy/effect.ts";

/** Makes an effect for the workspace at `root`. */
export type Make = (root: string) => Effect;
export const file =
  (kind: "read" | "write" | "attach", path: string): Make =>
  (root) => ({ kind, path: join(root, path) });
export const run =
  (command: string, more = {}): Make =>
  (cwd) => ({ kind: "run", command, cwd, ...more });
export const mcp =
  (readOnly: boolean): Make =>
  () => ({
    kind: "mcp",
    server: "db",
    tool: "query",
    readOnly,
    definition: "d",
    paths: [],
    possiblePaths: [],
  });
export const bridged =
  (path: string): Make =>
  (root) => ({ kind: "bridged", tool: "fix", paths: [join(root, path)] });
