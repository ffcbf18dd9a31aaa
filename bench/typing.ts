import assert from "node:assert/strict";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import type { EditorWindow } from "../test/editor/support/window.ts";
import { inEditor, inWindow } from "./editor-rig.ts";
import { atMost, both, median, type Row, type Target, within } from "./measure.ts";
import { ownMicroseconds } from "./profile.ts";
import { chatOf } from "./samples.ts";

const ROUNDS = 3;
const KEYS = 100;
const FILES = { "small.chat.md": chatOf(10_000), "large.chat.md": chatOf(10_000_000), "other.md": "Notes\n" };

/** The extension host's methods that pass on a change of text, caret or view. */
const EDITOR_EVENT = /^\$accept/;

type Work = Record<"key" | "all" | "pause", number>;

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

export const typingCases = {
  typing: inEditor(async (rig, server): Promise<Row[]> => {
    const folder = rig.workspace(FILES);
    return inWindow(server, folder, async (window) => {
      const measured = Object.keys(FILES).map((name) => ({ name, rounds: [] as Work[] }));
      for (let round = 0; round <= ROUNDS; round++)
        for (const { name, rounds } of measured) {
          const { typing, pause } = await profileTyping(window, join(folder, name));
          rounds.push({
            key: ownMicroseconds(typing, EDITOR_EVENT) / KEYS,
            all: ownMicroseconds(typing) / KEYS,
            pause: ownMicroseconds(pause),
          });
        }
      const medians = (part: keyof Work): number[] =>
        measured.map(({ rounds }) => median(rounds.slice(1).map((work) => work[part])));
      const row = (name: string, part: keyof Work, target?: Target): Row => {
        const [floor, chatmd] = medians(part);
        assert(floor && chatmd, "The profile holds none of the extension's work.");
        return { name: `Editor, 10 MB chat (floor: 10 KB): ${name}, µs`, figures: { chatmd, floor }, target };
      };
      return [
        row("work per keystroke", "key", both(within(2, "floor"), atMost(4000))),
        row("the same, with deferred work that ran meanwhile", "all", atMost(4000)),
        row("deferred work, once typing pauses", "pause"),
        {
          name: "Editor, another file: work per keystroke, µs",
          figures: { chatmd: medians("all")[2] ?? Number.NaN },
          target: atMost(100),
        },
      ];
    });
  }),
};
