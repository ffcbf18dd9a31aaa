import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../../src/common/failure.ts";
import type { JsonObject } from "../../../src/common/json.ts";
import { typedArguments } from "../../../src/common/typed-arguments.ts";
import { fileTools } from "../../../src/tools/builtin/file-tools.ts";
import type { EditorPort, Problem } from "../../../src/tools/editor-port.ts";
import type { Workspace } from "../../../src/tools/workspace.ts";
import { scratchFolder, scratchHome } from "../../support/scratch.ts";

export const context = { signal: new AbortController().signal, progress() {} };

/** The file tools over a scratch project, with no gate in front of them. */
export function project(
  files: Record<string, string | Buffer> = {},
  options: (root: string) => Partial<Workspace> = () => ({}),
) {
  const home = scratchHome();
  const root = scratchFolder(files);
  const workspace: Workspace = {
    roots: [root],
    chatPath: join(root, "work.chat.md"),
    assetsFolder: join(root, "cmdassets"),
    tempFolder: join(home, "temp"),
    ...options(root),
  };
  return {
    root,
    home,
    workspace,
    bytes: (name: string) => readFileSync(join(root, name)),
    text: (name: string) => readFileSync(join(root, name), "utf8"),
    ...callsOn(workspace),
  };
}

export function callsOn(workspace: Workspace) {
  const tools = fileTools(workspace);
  const prepare = async (name: string, input: JsonObject) => {
    const tool = tools.find((tool) => tool.name === name);
    if (!tool) throw new Error(`No tool is called ${name}`);
    return tool.prepare(typedArguments({ name, arguments: input }, tool.inputSchema));
  };
  const run = async (name: string, input: JsonObject) => (await prepare(name, input)).run(context);
  const call = async (name: string, input: JsonObject = {}) =>
    (await run(name, input)).content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const refusal = (name: string, input: JsonObject) =>
    call(name, input).then(
      (text) => Promise.reject(new Error(`Expected a refusal, got: ${text}`)),
      (error) => (error instanceof Failure ? error.message : Promise.reject(error)),
    );
  const edit = (path: string, old_text: string, new_text: string, more: JsonObject = {}) =>
    call("edit_file", { path, old_text, new_text, ...more });
  return { tools, prepare, run, call, refusal, edit };
}

/** An editor's state, held in memory. */
export function memoryEditor() {
  const buffers = new Map<string, string>();
  const problems: Problem[] = [];
  const comingErrors: Problem[] = [];
  const revealed: [string, number][] = [];
  const port: EditorPort = {
    unsavedText: (path) => buffers.get(path),
    async replaceUnsaved(path, before, after) {
      if (buffers.get(path) !== before) return false;
      buffers.set(path, after);
      return true;
    },
    encodingOf: () => undefined,
    reveal: async (path, line) => void revealed.push([path, line]),
    problems: () => problems,
    async newErrorsAfter(_path, change) {
      await change();
      return comingErrors;
    },
  };
  return { port, buffers, problems, comingErrors, revealed };
}
