import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { proposalText } from "../../src/app/review/describe.ts";
import { changedFiles } from "../../src/app/review/review.ts";
import { rewind } from "../../src/app/review/rewind.ts";
import { undoRewind } from "../../src/app/review/undo-stack.ts";
import { engineProject } from "../support/engine.ts";
import { calls, says } from "../support/model-server-script.ts";

export const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
    cwd,
    stdio: "pipe",
  });
export const sh = (command: string, more = {}) => calls("run_command", { command, ...more });
/** The policy cannot see which files this touches, so only a look at the roots finds them. */
export const opaque = (script: string, more = {}) =>
  sh(
    `node -e 'child_process.execSync(String(Buffer.from("${Buffer.from(script).toString("base64")}", "base64")))'`,
    more,
  );
export const writes = (path: string, content: string) => calls("write_file", { path, content });
export const numbered = (count: number) =>
  Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");

/** Every byte, mode and link below a folder, less the chat's own files. */
export function treeOf(folder: string, route = "") {
  const tree = {};
  for (const name of readdirSync(join(folder, route))) {
    if (/\.chat\.md|^cmdassets$/.test(name)) continue;
    const [key, path] = [join(route, name), join(folder, route, name)];
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) tree[key] = `→ ${readlinkSync(path)}`;
    else tree[key] = `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(path, "latin1") : ""}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(folder, key));
  }
  return tree;
}

export async function reviewProject({ settings = {}, ...options } = {}) {
  const project = await engineProject({ chat: "", settings: { preset: "full", ...settings }, ...options });
  const ownHost = { editor: options.editor, editorFiles: options.editorFiles };
  let proposal = "";
  let replies = 0;
  const deciding = (answer) => async (given) => {
    proposal = proposalText(given);
    return answer;
  };
  return {
    ...project,
    host: ownHost,
    tree: () => treeOf(project.root),
    proposal: () => proposal,
    /** One user turn, in which the model makes these calls one after the other. */
    turn(say: string, ...steps) {
      project.server.add(...steps, says(`Done ${++replies}.`));
      return project.run({ say });
    },
    changes: () => changedFiles(ownHost, project.path),
    rewind: (turn: number, { scope = "both", answer = "go", host = ownHost } = {}) =>
      rewind(host, project.path, { turn, scope }, deciding(answer)),
    undoRewind: () => undoRewind(ownHost, project.path, deciding("go")),
  };
}
