import assert from "node:assert/strict";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { type EditorWindow, openWindow } from "../test/editor/support/window.ts";
import { inEditor } from "./editor.ts";
import { atMost, both, median, type Row, within } from "./measure.ts";
import { chatOf } from "./samples.ts";

const ROUNDS = 3;
const KEYS = 100;
const FILES = { "small.chat.md": chatOf(10_000), "large.chat.md": chatOf(10_000_000), "other.md": "Notes\n" };

/** Profiles the extension host while keys are typed at the end of a file, and then through the pause after them. */
function profileTyping(
  window: EditorWindow,
  path: string,
): Promise<Record<"typing" | "pause", Profiler.Profile>> {
  return window.inHost(
    async (vscode, path, keys) => {
      const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
      const inspector = new (process.getBuiltinModule("inspector/promises").Session)();
      inspector.connect();
      await inspector.post("Profiler.enable");
      await inspector.post("Profiler.setSamplingInterval", { interval: 100 });
      async function profile(work: () => Promise<void>): Promise<Profiler.Profile> {
        await inspector.post("Profiler.start");
        await work();
        return (await inspector.post("Profiler.stop")).profile;
      }

      const { document } = await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false });
      await vscode.commands.executeCommand("cursorBottom");
      await sleep(3000);
      const { version } = document;
      const typing = await profile(async () => {
        // Like a person, it does not wait for the editor to show each key.
        const typed = [];
        for (let key = 0; key < keys; key++) {
          typed.push(vscode.commands.executeCommand("type", { text: "word "[key % 5] }));
          await sleep(20);
        }
        await Promise.all(typed);
      });
      const pause = await profile(() => sleep(3000));
      inspector.disconnect();
      if (document.version < version + keys) throw new Error("A keystroke was lost.");
      return { typing, pause };
    },
    path,
    KEYS,
  );
}

/** The time with any of the extension's code on the stack, and so with what it asks of VS Code's API. */
function ownMicroseconds({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): number {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const own = new Set(
    nodes.filter(({ callFrame }) => callFrame.url.includes("chatmd-agent")).map(({ id }) => id),
  );
  for (const id of own) for (const child of byId.get(id)?.children ?? []) own.add(child);
  return samples.reduce((sum, id, index) => sum + (own.has(id) ? (timeDeltas[index] ?? 0) : 0), 0);
}

export const typingCases = {
  typing: inEditor(async (rig, server): Promise<Row[]> => {
    const folder = rig.workspace(FILES);
    const window = await openWindow(server, folder);
    try {
      const measured = Object.keys(FILES).map((name) => ({
        name,
        key: [] as number[],
        pause: [] as number[],
      }));
      for (let round = 0; round <= ROUNDS; round++)
        for (const { name, key, pause } of measured) {
          const profiles = await profileTyping(window, join(folder, name));
          key.push(ownMicroseconds(profiles.typing) / KEYS);
          pause.push(ownMicroseconds(profiles.pause) / 1000);
        }
      const [small, large, other] = measured.map(({ key, pause }) => ({
        key: median(key.slice(1)),
        pause: median(pause.slice(1)),
      }));
      assert(small?.pause && large?.pause && other, "The profile holds none of the extension's work.");
      return [
        {
          name: "Editor, 10 MB chat: work per keystroke (floor: 10 KB), µs",
          figures: { chatmd: large.key, floor: small.key },
          target: both(within(2, "floor"), atMost(4000)),
        },
        {
          name: "Editor, 10 MB chat: work once typing pauses (floor: 10 KB), ms",
          figures: { chatmd: large.pause, floor: small.pause },
        },
        {
          name: "Editor, another file: work per keystroke, µs",
          figures: { chatmd: other.key },
          target: atMost(100),
        },
      ];
    } finally {
      await window.close();
    }
  }),
};
