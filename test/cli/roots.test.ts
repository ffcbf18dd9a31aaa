import { execFile } from "node:child_process";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { CLI, cliEnvironment, cliProject } from "../support/cli.ts";
import { engineProject } from "../support/engine.ts";
import { calls, says } from "../support/model-server.ts";
import { scratchFolder } from "../support/scratch.ts";

const RUN = ["run", "a.chat.md"];

/** Each message names a file, which the model writes in `api`. That is a second root, or else a new folder. */
async function twoRoots() {
  const script = ({ body }) => {
    const { role, content } = body.messages.at(-1);
    if (role === "tool") return says("Done.");
    return calls("write_file", { path: `api/${/\w+$/.exec(content)}`, content: "new" });
  };
  const project = await cliProject({ script });
  const api = join(scratchFolder({ "api/old": "" }), "api");
  const written = () => [api, join(project.root, "api")].map((it) => (existsSync(it) ? readdirSync(it) : []));
  return { ...project, api, written, roots: ["--root", ".", "--root", api] };
}

test("a chat and its branch go on in its roots, until others are given", async () => {
  const { chatmd, api, roots, written } = await twoRoots();
  await chatmd([...RUN, "-m", "a", ...roots]);
  expect((await chatmd([...RUN, "-m", "b"])).stderr).toContain(`${api}, as before`);
  const branch = (await chatmd(["branch", "a.chat.md", "--turn", "1"])).stdout.trim();
  await chatmd(["run", branch, "-m", "c"]);
  expect(written()).toEqual([["a", "b", "c", "old"], []]);

  await chatmd(["rewind", "a.chat.md", "--turn", "1", "--files", "--yes"]);
  await chatmd([...RUN, "-m", "d", "--root", "."]);
  await chatmd([...RUN, "-m", "e"]);
  expect(written()).toEqual([
    ["c", "old"],
    ["d", "e"],
  ]);
});

test("after a run with one other root, the workspace is the current folder again", async () => {
  const { chatmd, api, written } = await twoRoots();
  await chatmd([...RUN, "-m", "a", "--root", join(api, "..")]);
  await chatmd([...RUN, "-m", "b"]);
  expect(written()).toEqual([["a", "old"], ["b"]]);
});

test("-c goes on with the latest chat that was started here, in the roots that it had", async () => {
  const { chatmd, roots, written } = await twoRoots();
  await chatmd(["a"]);
  await chatmd(["b", ...roots]);
  await chatmd(["-c", "c"]);
  await chatmd(["d"]);
  await chatmd(["-c", "e"]);
  expect(written()).toEqual([
    ["b", "c", "old"],
    ["a", "d", "e"],
  ]);
});

test("list and search show each chat that was started here, whatever its roots", async () => {
  const { chatmd, roots, api } = await twoRoots();
  await chatmd(["word-a"]);
  await chatmd(["word-b", ...roots]);
  await chatmd(["word-c", ...roots]);
  await chatmd(["word-d", "--root", api, "--root", scratchFolder()]);
  const titles = async (...flags) => {
    const { chats } = JSON.parse((await chatmd(["list", "--json", ...flags])).stdout);
    const { hits } = JSON.parse((await chatmd(["search", "word", "--json", ...flags])).stdout);
    return [chats, hits].map((found) => [...new Set(found.map(({ title }) => title.at(-1)))].join(""));
  };
  expect(await titles()).toEqual(["dcba", "dcba"]);
  expect(await titles(...roots)).toEqual(["cb", "cb"]);
  expect(await titles("--root", ".")).toEqual(["a", "a"]);
});

test("a root that is gone is named, and neither a copy nor a new chat of that name inherits it", async () => {
  const { chatmd, api, root, path, roots, text } = await twoRoots();
  await chatmd([...RUN, "-m", "a", ...roots]);
  rmSync(api, { recursive: true });
  expect(await chatmd([...RUN, "-m", "b"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${api}, which is gone`),
  });
  writeFileSync(join(root, "copy.chat.md"), text());
  rmSync(path);
  for (const name of ["copy.chat.md", "a.chat.md", "a.chat.md"])
    expect((await chatmd(["run", name])).code).toBe(0);
});

test.each([true, false])(
  "the roots of an editor's run are taken over if it trusted them: %s",
  async (trusted) => {
    const api = scratchFolder();
    const { run, root, home } = await engineProject({
      chat: "",
      script: [says("Hi")],
      moreRoots: [api],
      trusted,
    });
    await run({ say: "Hello" });
    const options = { cwd: root, env: cliEnvironment(home) };
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, "request", "a.chat.md"], options);
    expect(stdout.includes(api)).toBe(trusted);
  },
);
