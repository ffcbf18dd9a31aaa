import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CodeServer } from "../test/editor/support/code-server.ts";
import type { EditorWindow } from "../test/editor/support/window.ts";
import { writeFiles } from "../test/support/scratch.ts";
import { inEditor, inWindow, STATUS_ITEM } from "./editor-rig.ts";
import { interleave, median, now, type Row, times, within } from "./measure.ts";
import { assertResults, callsInTurn, type Exchange, gapsOf, type Reply, textEvent } from "./model.ts";
import type { Rig } from "./rig.ts";
import { chatOf, sourceFiles } from "./samples.ts";

const WORDS = times(30, (index) => `word${index}x`);
const WORD_INTERVAL_MS = 30;
const FIRST_WORD_AFTER_MS = 200;
const SOURCES = sourceFiles(10);
/** VS Code's own Markdown support takes this long over a 1 MB file that has just been opened. */
const SETTLE_MS = 3000;
const RUN_LIMIT_MS = 30_000;

/** A chat file, and the window that shows it. */
interface Tab {
  readonly window: EditorWindow;
  readonly path: string;
}

/** Shows a new chat, alone, with the caret at its end. */
async function openChat(window: EditorWindow, folder: string, text: string): Promise<Tab> {
  const name = `${crypto.randomUUID()}.chat.md`;
  const path = join(folder, name);
  writeFiles(folder, { [name]: text });
  await window.inHost(async (vscode, path) => {
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await vscode.window.showTextDocument(vscode.Uri.file(path));
    await vscode.commands.executeCommand("cursorBottom");
  }, path);
  await sleep(SETTLE_MS);
  return { window, path };
}

/** Sends a message, and waits until the run is over, and has saved `last` and a new user block. */
function send(rig: Rig, { window, path }: Tab, script: Reply[], last: string): Promise<Exchange[]> {
  const before = readFileSync(path).length;
  return rig.model.play(script, async () => {
    await window.inHost(async (vscode) => {
      await vscode.commands.executeCommand("type", { text: "Go" });
      void vscode.commands.executeCommand("chatmd.insertNextBlock");
    });
    const ending = new RegExp(`${last}[^#]*# %% user\\s*$`);
    const deadline = now() + RUN_LIMIT_MS;
    for (; ; await sleep(200)) {
      const added = readFileSync(path).toString("utf8", before);
      if (ending.test(added)) break;
      assert(now() < deadline, `The run in the editor did not end. It saved: ${added.slice(-500)}`);
    }
    await window.page.locator(`${STATUS_ITEM} .codicon-loading`).waitFor({ state: "detached" });
  });
}

/** For each word, the time from the server's write to the change of the document. */
async function wordDelays(rig: Rig, tab: Tab): Promise<number[]> {
  await tab.window.inHost((vscode) => {
    const changes: [string, number][] = [];
    const listener = vscode.workspace.onDidChangeTextDocument(({ contentChanges }) => {
      for (const { text } of contentChanges) changes.push([text, Number(process.hrtime.bigint()) / 1e6]);
    });
    Reflect.set(globalThis, "takeChanges", () => {
      listener.dispose();
      return changes;
    });
  });
  const sentAt: number[] = [];
  const stream: Reply = async (response) => {
    response.flushHeaders();
    await sleep(FIRST_WORD_AFTER_MS);
    for (const [index, word] of WORDS.entries()) {
      sentAt.push(now());
      response.write(textEvent(index === 0 ? word : ` ${word}`));
      await sleep(WORD_INTERVAL_MS);
    }
  };
  await send(rig, tab, [stream], WORDS.join(" "));
  const changes: [string, number][] = await tab.window.inHost(() => Reflect.get(globalThis, "takeChanges")());
  return sentAt.map((sent, index) => {
    const change = changes.find(([text]) => text.includes(WORDS[index] ?? ""));
    assert(change, `No edit brought word ${index}.`);
    return change[1] - sent;
  });
}

async function stepGaps(rig: Rig, tab: Tab): Promise<number[]> {
  const inputs = SOURCES.paths.map((path) => ({ path }));
  const exchanges = await send(rig, tab, callsInTurn("read_file", inputs), "Done.");
  assertResults(exchanges, SOURCES.lastLines);
  return gapsOf(exchanges);
}

/** The round trips of bare edits, which add the same words at the same pace. */
function bareEdits({ window, path }: Tab): Promise<number[]> {
  return window.inHost(
    async (vscode, path, words, intervalMs) => {
      const document = await vscode.workspace.openTextDocument(path);
      const trips: number[] = [];
      for (const word of words) {
        const pause = new Promise((resolve) => setTimeout(resolve, intervalMs));
        const edit = new vscode.WorkspaceEdit();
        edit.insert(document.uri, document.lineAt(document.lineCount - 1).range.end, ` ${word}`);
        const startedAt = performance.now();
        if (!(await vscode.workspace.applyEdit(edit))) throw new Error("A bare edit was refused.");
        trips.push(performance.now() - startedAt);
        await pause;
      }
      await document.save();
      return trips;
    },
    path,
    WORDS,
    WORD_INTERVAL_MS,
  );
}

async function chatRows(rig: Rig, server: CodeServer, label: string, history: string): Promise<Row[]> {
  const folder = rig.workspace(SOURCES.files);
  return inWindow(server, folder, async (window) => {
    const medians = await interleave(["chatmd"], 3, async () => {
      const tab = await openChat(window, folder, history);
      return {
        words: await wordDelays(rig, tab),
        gaps: await stepGaps(rig, tab),
        bare: await bareEdits(tab),
      };
    });
    const floor = medians(({ bare }) => median(bare)).chatmd;
    const row = (name: string, factor: number, figure: Parameters<typeof medians>[0]): Row => ({
      name: `Editor, ${label}: ${name}, ms`,
      figures: { ...medians(figure), floor },
      target: within(factor, "floor"),
    });
    return [
      row("first word", 2, ({ words }) => words[0] ?? Number.NaN),
      row("median word", 2, ({ words }) => median(words)),
      row("gap between tool steps", 4, ({ gaps }) => median(gaps)),
    ];
  });
}

export const editorCases = {
  editor: inEditor(async (rig, server) => [
    ...(await chatRows(rig, server, "empty chat", chatOf(0))),
    ...(await chatRows(rig, server, "1 MB chat", chatOf(1_000_000))),
  ]),
};
