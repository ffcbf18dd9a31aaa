import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { Host } from "../../src/app/host.ts";
import { resolveProfile } from "../../src/app/models/profile.ts";
import { loadSettings } from "../../src/app/settings/load.ts";
import { setLanguage } from "../../src/common/language.ts";
import type { Choice } from "../../src/common/person.ts";
import { PROVIDERS } from "../../src/config/providers.ts";
import { secretFile } from "../../src/storage/secrets.ts";
import { startModelServer } from "./model-server.ts";
import { scratchFolder, scratchHome } from "./scratch.ts";

/** Text is typed, or picks the choice whose label starts with it. `undefined` is Esc. */
type Answer = string | boolean | undefined;

interface Options {
  /** config.json. */
  file?: object | string | Buffer;
  /** With either of these, the host is the editor. */
  user?: Record<string, unknown>;
  workspace?: Record<string, unknown>;
  /** In the workspace's folder. */
  files?: Record<string, string | Buffer>;
  /** Without them, there is nobody to ask. */
  answers?: Answer[];
  trusted?: boolean;
  env?: Record<string, string>;
}

/** A scratch home and workspace, and a host with a scripted person. */
export function scratchHost(options: Options = {}) {
  const { file, answers, env = {} } = options;
  const content = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file, null, 2);
  const home = scratchHome(file === undefined ? {} : { ".config/chatmd/config.json": content });
  const root = scratchFolder(options.files);
  for (const { keyVariable, addressVariable } of PROVIDERS)
    for (const name of [keyVariable, addressVariable]) if (name) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => setLanguage("en"));

  const asked: string[] = [];
  const offered: (readonly Choice[])[] = [];
  const next = (question: string) => {
    asked.push(question);
    if (!answers?.length) throw new Error(`Unexpected question: ${question}`);
    return answers.shift();
  };
  const person: Host["person"] = {
    confirm: async (question, detail) => next(`${question}\n${detail}`) === true,
    input: async (question) => next(question) as string | undefined,
    choose: async (question, choices) => {
      offered.push(choices);
      const answer = next(question);
      if (answer === undefined) return undefined;
      const index = choices.findIndex(({ label }) => label.startsWith(String(answer)));
      if (index < 0) throw new Error(`No "${answer}" in answer to: ${question}`);
      return index;
    },
    openUrl: () => Promise.reject(new Error("Unexpected link")),
    approve: () => Promise.reject(new Error("Unexpected approval")),
  };
  const user = { ...options.user };
  const editor: Partial<Host> = {
    editorSettings: () => ({ user, workspace: options.workspace ?? {} }),
    updateEditorSetting: async (key, value) => {
      if (value === undefined) delete user[key];
      else user[key] = value;
    },
  };
  const host: Host = {
    roots: () => [root],
    trusted: () => options.trusted ?? true,
    locale: "en",
    secrets: secretFile(),
    person: answers && person,
    ...((options.user ?? options.workspace) && editor),
  };

  const configPath = join(home, ".config/chatmd/config.json");
  const notices: string[] = [];
  const search = { signal: new AbortController().signal, notify: (text: string) => void notices.push(text) };
  return {
    ...{ host, home, root, user, asked, offered, notices, configPath },
    load: () => loadSettings(host),
    profile: async (choice = {}) =>
      resolveProfile(host, await loadSettings(host), { chat: {}, ...search, ...choice }),
    configText: () => (existsSync(configPath) ? readFileSync(configPath, "utf8") : undefined),
  };
}

export const configs = (byName: Record<string, unknown>, selected?: string) => ({
  "chatmd.apiConfigs": byName,
  ...(selected !== undefined && { "chatmd.selectedConfig": selected }),
});

export async function modelServer(...options: Parameters<typeof startModelServer>) {
  const server = await startModelServer(...options);
  onTestFinished(() => server.close());
  return server;
}

/** The text of a reference to an environment variable. */
export const envRef = (name: string) => `\${env:${name}}`;
