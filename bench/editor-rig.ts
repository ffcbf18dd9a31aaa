import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "playwright-core";
import { type CodeServer, startCodeServer } from "../test/editor/support/code-server.ts";
import { type EditorWindow, openWindow } from "../test/editor/support/window.ts";
import type { Case, Row } from "./measure.ts";
import type { Rig } from "./rig.ts";

export const STATUS_ITEM = '.statusbar-item[id$="chatmd.status"]';

/** A case that needs the packaged extension in code-server. */
export function inEditor(measure: (rig: Rig, server: CodeServer) => Promise<Row[]>): Case {
  return async (rig) => {
    const { PATH = "", CODE_SERVER_PREFIX: prefix } = process.env;
    const isIn = (folders: string[], name: string): boolean =>
      folders.some((at) => existsSync(join(at, name)));
    if (!isIn(prefix ? [join(prefix, "bin")] : PATH.split(delimiter), "code-server"))
      return { skipped: "code-server is absent. Put it on PATH, or set CODE_SERVER_PREFIX." };
    if (!isIn(PATH.split(delimiter), "chromium")) return { skipped: "chromium is not on PATH." };
    // The build is fresh, and only this platform's ripgrep is needed, so the steps before packing are left out.
    execSync("npm run package --ignore-scripts", { cwd: join(import.meta.dirname, ".."), stdio: "pipe" });
    const server = await startCodeServer();
    try {
      rig.configure(server.home);
      return await measure(rig, server);
    } finally {
      await server.stop();
    }
  };
}

export async function inWindow<T>(
  server: CodeServer,
  folder: string,
  work: (window: EditorWindow) => Promise<T>,
): Promise<T> {
  const window = await openWindow(server, folder);
  return work(window).finally(window.close);
}

export async function openSidebar(window: EditorWindow): Promise<Frame> {
  await window.inHost((vscode) => vscode.commands.executeCommand("chatmd.openPanel"));
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(100))
    for (const frame of window.page.frames()) {
      const composers = frame.locator(".composer").count();
      if (await composers.catch(() => 0)) return frame;
    }
  throw new Error("The sidebar did not open.");
}
