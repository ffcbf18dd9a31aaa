import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "playwright-core";
import type { CodeServer } from "../test/editor/support/code-server.ts";
import type { EditorWindow } from "../test/editor/support/window.ts";
import { writeFiles } from "../test/support/scratch.ts";
import { inEditor, inWindow, openSidebar } from "./editor-rig.ts";
import { atMost, type Case, CHATMD_AND_FLOOR, interleave, type Row, times, within } from "./measure.ts";
import { type Reply, textEvent } from "./model.ts";
import type { Rig } from "./rig.ts";
import { chatOf } from "./samples.ts";

/** A message and its reply take 2 KB in the samples, and are two turns. */
const BYTES_PER_TURN = 1000;
const DELTAS = times(300, (index) => (index % 20 === 19 ? ` \`word${index}\`.\n\n` : ` **word${index}**`));
const DELTA_INTERVAL_MS = 10;

interface Panel {
  readonly window: EditorWindow;
  readonly frame: Frame;
  readonly folder: string;
}

/** From the command to the frame after the one that draws the chat's last message. */
async function timeToShow({ window, frame, folder }: Panel, turns: number): Promise<number> {
  const name = `${crypto.randomUUID()}.chat.md`;
  const last = `Question ${turns / 2 - 1}:`;
  writeFiles(folder, { [name]: `title="${name}"\n\n${chatOf(turns * BYTES_PER_TURN)}` });
  // As text, since the functions that tsx compiles call helpers that the page lacks.
  await frame.evaluate(`window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
    const text = document.body.textContent;
    if (!text.includes("${name}") || !text.includes("${last}")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  }).observe(document.body, { subtree: true, childList: true, characterData: true })); 0`);
  const startedAt = await window.inHost(
    (vscode, path) => {
      const now = Date.now();
      void vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(path));
      return now;
    },
    join(folder, name),
  );
  return (await frame.evaluate<number>("window.shown")) - startedAt;
}

/** The longest wait of a timer that is always due, which no task of the page can exceed. */
async function longestTask(rig: Rig, { frame }: Panel): Promise<number> {
  const stream: Reply = async (response) => {
    response.flushHeaders();
    await frame.evaluate(`window.longest = 0; window.last = performance.now(); window.timer = setInterval(() => {
      window.longest = Math.max(window.longest, performance.now() - window.last);
      window.last = performance.now();
    })`);
    for (const delta of DELTAS) {
      response.write(textEvent(delta));
      await sleep(DELTA_INTERVAL_MS);
    }
  };
  await rig.model.play([stream], async () => {
    await frame.locator(".composer > textarea").fill("Go");
    await frame.locator(".send").click();
    await sleep(DELTAS.length * DELTA_INTERVAL_MS);
    await frame.locator(".turn:last-of-type:has(.reply-footer)", { hasText: "word299" }).waitFor();
  });
  const longest = await frame.evaluate<number>("clearInterval(window.timer); window.longest");
  assert(longest > 0, "The page's timer never ran.");
  return longest;
}

async function panelRows(rig: Rig, server: CodeServer): Promise<Row[]> {
  const folder = rig.workspace();
  return inWindow(server, folder, async (window) => {
    const panel = { window, folder, frame: await openSidebar(window) };
    const showing = await interleave(CHATMD_AND_FLOOR, 7, (chat) =>
      timeToShow(panel, chat === "floor" ? 10 : 2000),
    );
    const tasks = await interleave(["chatmd"], 3, async () => {
      await timeToShow(panel, 2000);
      return longestTask(rig, panel);
    });
    const script = statSync(join(import.meta.dirname, "../dist/webview/main.js")).size / 1000;
    return [
      {
        name: "Panel: a 2,000-turn chat on screen, ms",
        figures: showing(Number),
        target: within(2, "floor"),
      },
      { name: "Panel: longest task while streaming into it, ms", figures: tasks(Number), target: atMost(50) },
      { name: "Panel: script, KB", figures: { chatmd: script }, target: atMost(300) },
    ];
  });
}

export const panelCases: Record<string, Case> = { panel: inEditor(panelRows) };
