import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ownChatsIn } from "../src/app/own-chats.ts";
import { writeFiles } from "../test/support/scratch.ts";
import { inEditor, inWindow, openSidebar } from "./editor-rig.ts";
import { atMost, type Case, CHATMD_AND_FLOOR, interleave, now, within } from "./measure.ts";
import { RIPGREP } from "./rig.ts";
import { chatOf } from "./samples.ts";

const CHATS = 10_000;
const CHAT_BYTES = 50_000;

function timed(action: () => void): number {
  const start = now();
  action();
  return now() - start;
}

/** They are the product's own chats, each in a folder of its own, which is the slower kind to find. */
function writeChats(home: string, root: string): string {
  const text = chatOf(CHAT_BYTES);
  const folder = join(home, ".local/share/chatmd/chats", basename(ownChatsIn([root])));
  const name = (index: number): string => `chat-20270101-000000-${index}/chat.chat.md`;
  for (let index = 0; index < CHATS; index++)
    writeFiles(folder, { [name(index)]: `title="What does part ${index} of the parser do?"\n\n${text}` });
  for (const index of [314, 3141, 9265])
    appendFileSync(join(folder, name(index)), "Where is the Haystack?\n");
  return folder;
}

const inTerminal: Case = async (rig) => {
  const root = rig.workspace();
  const folder = writeChats(rig.home, root);
  const list = (): void => assert.equal(JSON.parse(rig.chatmd(root, ["list", "--json"])).total, CHATS);
  const indexing = timed(list);
  const lists = await interleave(["chatmd"], 9, async () => timed(list));
  const afterChange = await interleave(["chatmd"], 9, async () => {
    appendFileSync(join(folder, "chat-20270101-000000-42/chat.chat.md"), "More.\n");
    return timed(list);
  });
  const searches = await interleave(CHATMD_AND_FLOOR, 9, async (side) =>
    timed(() => {
      const found =
        side === "chatmd"
          ? rig.chatmd(root, ["search", "haystack"])
          : execFileSync(RIPGREP, ["--no-config", "-in", "haystack", folder], { encoding: "utf8" });
      assert.equal(found.match(/Haystack/g)?.length, 3);
    }),
  );
  return [
    { name: "`chatmd list` of 10,000 chats, 500 MB, ms", figures: lists(Number), target: atMost(100) },
    { name: "The same after a chat has changed, ms", figures: afterChange(Number), target: atMost(100) },
    { name: "The first time, with no index, ms", figures: { chatmd: indexing } },
    { name: "`chatmd search` in them, ms", figures: searches(Number), target: within(1.5, "floor") },
  ];
};

/** From the click to the frame after the one that draws the list. As text, since the page lacks tsx's helpers. */
const OPEN_LIST = `new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (document.querySelectorAll(".chat-entry").length < 50) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(document.body, { subtree: true, childList: true });
  document.querySelector('[aria-label="Chats"]').click();
})`;

const inSidebar = inEditor(async (rig, server) => {
  const root = rig.workspace();
  writeChats(server.home, root);
  return inWindow(server, root, async (window) => {
    const frame = await openSidebar(window);
    const medians = await interleave(["chatmd"], 7, async () => {
      const time = await frame.evaluate<number>(OPEN_LIST);
      // The check of the files that follows must not run into the next round.
      await frame.waitForTimeout(1000);
      await frame.locator(".page-header button").click();
      await frame.locator(".composer").waitFor();
      return time;
    });
    return [
      { name: "The sidebar's list of 10,000 chats, ms", figures: medians(Number), target: atMost(100) },
    ];
  });
});

export const historyCases = { history: inTerminal, "chat-list": inSidebar };
