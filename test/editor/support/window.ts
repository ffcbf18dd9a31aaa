import { request } from "node:http";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import type * as vscode from "vscode";
import { type CodeServer, findProgram } from "./code-server.ts";

export type EditorWindow = Awaited<ReturnType<typeof openWindow>>;

const START_LIMIT_MS = 25_000;
const MOST_LOADS = 4;

/** Opens a folder or a `.code-workspace` file, whose name no other window of this server has had. */
export async function openWindow(server: CodeServer, workspace: string) {
  const browser = await chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await context.newPage();
  const kind = workspace.endsWith(".code-workspace") ? "workspace" : "folder";
  const socketPath = join(server.home, `${basename(workspace)}.sock`);
  // The socket's file is there before anything listens on it.
  const answers = () =>
    inHost((api) => api.commands.executeCommand("noop")).then(
      () => true,
      () => false,
    );
  // Now and then VS Code starts a multi-root window's host without its folders, and never tells it of them.
  for (let loads = 0; !(await answers()); loads++) {
    if (loads === MOST_LOADS) throw new Error("The extension host did not start.");
    await page.goto(`${server.url}/?${kind}=${encodeURIComponent(workspace)}`, { timeout: START_LIMIT_MS });
    const deadline = Date.now() + START_LIMIT_MS;
    while (!(await answers()) && Date.now() < deadline) await setTimeout(50);
  }

  /** Runs `action` in the extension host. It sees only its arguments, which travel as JSON. */
  async function inHost<Values extends unknown[], Result>(
    action: (api: typeof vscode, ...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result>> {
    const reply = await new Promise((resolve, reject) =>
      request({ socketPath, method: "POST", agent: false }, (response) => resolve(json(response)))
        .on("error", reject)
        .end(JSON.stringify({ source: String(action), values })),
    );
    if (reply.error) throw new Error(reply.error);
    return reply.value;
  }

  async function close() {
    // Leaving the page ends the extension host, which would otherwise wait hours for a reconnection.
    await page.goto("about:blank");
    await browser.close();
  }

  return { page, inHost, close };
}
