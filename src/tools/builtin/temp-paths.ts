import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { Failure } from "../../common/failure.ts";
import { isInside, isInsideAny } from "../../common/paths.ts";
import type { Workspace } from "../workspace.ts";
import { TMPDIR } from "./path-advice.ts";

/** A command knows the chat's temp folder as `$TMPDIR`, and in the sandbox on Linux as `/tmp`. So do reads. */
export function throughTempFolder(workspace: Workspace, given = ""): string {
  const { roots, assetsFolder, tempFolder, skillPaths = [] } = workspace;
  const path = given.startsWith("/") ? posix.normalize(given) : given;
  const prefix = TMPDIR.exec(path)?.[0] ?? /^\/tmp(?=\/|$)/.exec(path)?.[0];
  if (prefix === undefined) return given;
  const isLiteral = prefix === "/tmp";
  if (isLiteral && isInsideAny([...roots, assetsFolder, tempFolder, ...skillPaths], path)) return given;
  const own = join(tempFolder, path.slice(prefix.length));
  // What lies outside is not looked at before the policy has been asked.
  if (!isInside(tempFolder, own) || existsSync(own)) return own;
  // Beside a workspace that lies in /tmp, the real one is as likely to be meant.
  if (isLiteral && roots.some((root) => isInside("/tmp", root))) return given;
  throw new Failure(
    `${given} does not exist in this chat's temp folder, the only one that file tools can read.`,
  );
}
