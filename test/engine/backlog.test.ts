import { writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LiveChat } from "../../src/agent/live-chat.ts";
import { withUnsaved } from "../../src/app/history/unsaved.ts";
import { userBlock } from "../../src/chat/blocks.ts";
import { sliceChat } from "../../src/chat/parse.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, pause, reply, says } from "../support/model-server.ts";
import { ASKED, keptAside, soon } from "./support.ts";

/** An editor that takes no edit until it is released. */
function stalled(path) {
  const buffer = bufferOver(path);
  const { apply } = buffer;
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  buffer.apply = async (edit) => {
    const planned = buffer.text;
    await released;
    return buffer.text === planned ? apply(edit) : "stale";
  };
  return { buffer, release };
}

test("however a person's edits cross with a run's, both end with one text, and no word goes unreported", async () => {
  const { path } = await engineProject({ chat: ASKED });
  const action = fc.record({
    kind: fc.constantFrom("write", "type", "wait"),
    place: fc.oneof(fc.constant(0), fc.nat(60)),
    removed: fc.nat(4),
    typed: fc.constantFrom("", "x", "\n"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 25 }), async (actions) => {
      const buffer = bufferOver(path);
      const live = new LiveChat(buffer);
      let aside = "";
      live.runAhead((text) => (aside += text));
      const written = [];
      for (const { kind, place, removed, typed } of actions) {
        if (kind === "wait") await setImmediate();
        else if (kind === "type") {
          const to = Math.max(0, buffer.text.length - place);
          const from = Math.max(0, to - removed);
          aside += buffer.text.slice(from, to);
          buffer.edit(from, to - from, typed);
        } else {
          const insert = String.fromCodePoint(0x4e00 + written.length);
          written.push(insert);
          await live.change(({ length }) => {
            const at = Math.max(0, length - place);
            return { from: at, to: at, insert };
          });
        }
      }
      await live.landed();
      expect(sliceChat(live.chat, 0, live.chat.length)).toBe(buffer.text);
      expect([...(buffer.text + aside).replace(/[\0-\x7f]/g, "")].sort()).toEqual(written);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("reads go on while an editor is busy, and the journal holds them, but a write waits for it", async () => {
  const script = [
    calls("list_files", {}),
    calls("write_file", { path: "b.txt", content: "B" }),
    says("Done."),
  ];
  const project = await engineProject({ chat: ASKED, script });
  const { buffer, release } = stalled(project.path);
  const run = project.run({ file: buffer });
  await soon(() => expect(project.events.filter(({ type }) => type === "call")).toHaveLength(2));
  expect(withUnsaved(project.path, ASKED)).toMatch(/list_files.*tool_result.*write_file/s);
  expect(buffer.text).toBe(ASKED);
  expect(() => project.read("b.txt")).toThrow("ENOENT");
  release();
  expect(await run).toBe("done");
  expect(project.text()).toMatch(/list_files.*tool_result.*write_file.*tool_result.*Done\./s);
  expect(project.read("b.txt")).toBe("B");
});

test("words that a checkout overtakes stay out of the other text, and are kept aside", async () => {
  const checkOut = async () => {
    await soon(() => expect(withUnsaved(project.path, ASKED)).toContain("Pong"));
    buffer.edit(0, ASKED.length, "# %% user\nOther\n");
    release();
  };
  const project = await engineProject({ chat: ASKED, script: [reply(says("Pong"), pause(checkOut))] });
  const { buffer, release } = stalled(project.path);
  expect(await project.run({ file: buffer })).toBe("edited");
  expect(project.text()).toBe("# %% user\nOther\n");
  expect(keptAside(project)[0]).toMatch(/^Pong/);
  expect(project.warnings()).toHaveLength(1);
});

test("above a draft on disk, a stream's words all arrive, and a change meanwhile is kept", async () => {
  const words = Array.from({ length: 200 }, (_, index) => `w${index} `);
  const retitle = () => writeFileSync(project.path, `# Title\n${project.text()}`);
  const stream = words.flatMap((word, index) => [says(word), pause(index === 100 ? retitle : setImmediate)]);
  const chat = `${ASKED}\n${userBlock("Half a thought", { queued: "draft" })}`;
  const project = await engineProject({ chat, script: [reply(...stream)] });
  expect(await project.run()).toBe("done");
  expect(project.text()).toMatch(/^# Title\n/);
  expect(project.blocks().map(({ text }) => text.trim())).toEqual([
    "Ping",
    words.join("").trim(),
    "Half a thought",
  ]);
});
