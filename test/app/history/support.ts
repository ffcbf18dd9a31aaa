import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { branchChat } from "../../../src/app/branches/branch.ts";
import { labelEdit } from "../../../src/app/history/label.ts";
import { listChats } from "../../../src/app/history/list.ts";
import { searchChats } from "../../../src/app/history/search.ts";
import { withChatLock } from "../../../src/app/history/with-lock.ts";
import { createOwnChat } from "../../../src/app/own-chats.ts";
import { userBlock } from "../../../src/chat/blocks.ts";
import { diskChatFile, editOnDisk } from "../../../src/storage/disk-file.ts";
import { engineProject } from "../../support/engine.ts";
import { calls, reply, says, thinks, uses } from "../../support/model-server.ts";
import { scratchFolder, scratchHome } from "../../support/scratch.ts";

const LONG = Array.from({ length: 50 }, (_, line) => `long line ${line}`).join("\n");
export const yes = async () => true;
export const read = (path: string) => readFileSync(path, "utf8");
export const age = (path: string, days: number) => utimesSync(path, 1, Date.now() / 1000 - days * 86_400);
export const label = (path, value) =>
  withChatLock(path, () => editOnDisk(path, (text) => labelEdit(text, value)));
export const branchOf = (path) => branchChat(diskChatFile(path), ({ blocks }) => blocks.length - 2);
export const finished = (text: string) => `${userBlock(text)}\n# %% assistant\nOK\n\n# %% user\n`;

export function workspace(files = {}) {
  scratchHome();
  const root = scratchFolder(files);
  const list = async (query = {}) => (await listChats([root], query)).chats;
  const titles = async (query?) => (await list(query)).map(({ title }) => title);
  const search = (query: string, limit = 50) =>
    searchChats({ roots: [root], assetsPath: "cmdassets" }, query, limit);
  return { root, list, titles, search };
}

/** An own chat with thinking, an attachment, a long result, an approval and a sub-task. */
export async function workedChat(settings = {}) {
  const script = [
    reply(
      thinks("Secret thought"),
      says("Reading."),
      calls("read_file", { path: "long.txt" }),
      uses({ input: 100, output: 10, cached: 40 }),
    ),
    calls("write_file", { path: "out.txt", content: "written body" }),
    calls("delegate", { task: "Look around" }),
    says("Nothing there."),
    reply(says("All <b>done</b>."), uses({ input: 200, output: 20, reasoning: 5 })),
  ];
  const project = await engineProject({
    script,
    files: { "long.txt": LONG, "a note.txt": "attached body" },
    settings: { selectedConfig: "anthropic", rules: { ask: ["write:out.txt"] }, ...settings },
    approve: async () => ({ answer: "once" }),
  });
  const path = createOwnChat([project.root], "# %% user\n");
  await project.run({
    file: diskChatFile(path),
    say: "Fix 登录 now",
    attach: [join(project.root, "a note.txt")],
  });
  writeFileSync(join(project.root, "a note.txt"), "changed since");
  const goOn = async (at: string) => {
    project.server.add(says("Again."));
    expect(await project.run({ file: diskChatFile(at), say: "More" })).toBe("done");
    expect(project.refusals()).toEqual([]);
    return project.server.requests.at(-1).raw;
  };
  return { ...project, path, goOn };
}
