import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Failure } from "../../common/failure.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { realPath } from "../../storage/real-path.ts";
import { ripgrepPath } from "../../tools/ripgrep.ts";
import { ownChatsIn } from "../own-chats.ts";
import { strings } from "./strings.ts";

/** A glob outranks the ignore files, so an ignored chat is found while an ignored folder is passed over. */
const IN_WORKSPACE = ["--hidden", "--no-require-git", "--iglob=*.chat.md", "--glob=!.git"];
const IN_DATA_FOLDER = ["--no-ignore", "--max-depth=2", "--iglob=*.chat.md"];

/** The real paths of the chats in the workspace, and of those that the product started there. */
export async function findChats(roots: readonly string[]): Promise<string[]> {
  const found = await Promise.all([
    filesIn(ownChatsIn(roots), IN_DATA_FOLDER),
    ...roots.map((root) => filesIn(root, IN_WORKSPACE)),
  ]);
  return [...new Set(found.flat())];
}

async function filesIn(folder: string, selection: readonly string[]): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const cwd = realPath(folder);
  const options = { cwd, env: scrubEnvironment(process.env), maxBuffer: Infinity, windowsHide: true };
  const names = await new Promise<string>((resolve, reject) =>
    // It also fails on finding nothing, or a folder that it may not read.
    execFile(ripgrepPath(), ["--no-config", "--files", "--null", ...selection], options, (error, stdout) =>
      codeOf(error) === "ENOENT" ? reject(new Failure(strings.noRipgrep)) : resolve(stdout),
    ),
  );
  return names.split("\0").flatMap((name) => (name ? join(cwd, name) : []));
}
