// To VS Code, the browser that shows code-server is another machine, as the desktop is over SSH.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("remote");
const panel = usePanel(editor);

async function dropUri(uri: string) {
  const dataTransfer = await panel.frame.evaluateHandle((uri) => {
    const transfer = new DataTransfer();
    transfer.setData("application/vnd.code.uri-list", uri);
    return transfer;
  }, uri);
  await panel.box().dispatchEvent("drop", { dataTransfer });
}

/** Answers the save dialog with a file in the browser's own storage. */
async function saveLocally(suggested: string, name: string) {
  await editor.page.evaluate((name) => {
    window.showSaveFilePicker = async () =>
      (await navigator.storage.getDirectory()).getFileHandle(name, { create: true });
  }, name);
  await editor.answerSaveDialog(suggested, "Show Local");
}

const readLocal = (name: string) =>
  editor.page.evaluate(async (name) => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle(name);
    return (await handle.getFile()).text();
  }, name);

test("a tab of the window's own machine is not taken for the workspace's file of that path", async () => {
  editor.write({ "same.txt": "remote text" });
  const { href, pathname } = pathToFileURL(editor.path("same.txt"));
  await dropUri(href);
  await panel.frame.getByText("is on this computer, and the workspace is on another").waitFor();
  expect(await panel.button("Remove same.txt").count()).toBe(0);
  await dropUri(`vscode-remote://${new URL(editor.page.url()).host}${pathname}`);
  await panel.button("Remove same.txt").click();
});

test("a chat can be exported to the window's own machine, but not moved there", async () => {
  editor.model.add(says("It was the cookie."));
  await panel.send("Why?");
  await panel.answered("cookie");
  await panel.button("Chats").click();
  await panel.choose("Actions for Why?", "Export…");
  await editor.choose(/^HTML/);
  await saveLocally("why.html", "chatmd-local-export.html");
  await eventually(editor.notices).toContainEqual(expect.stringContaining("Exported to"));
  expect(await readLocal("chatmd-local-export.html")).toContain("<p>It was the cookie.</p>");

  await panel.choose("Actions for Why?", "Move into the workspace…");
  await saveLocally("why.chat.md", "chatmd-local-move.chat.md");
  await panel.frame.getByText("Choose a place in the workspace").waitFor();
  expect(["/chatmd-local-export.html", "/chatmd-local-move.chat.md"].filter(existsSync)).toEqual([]);
  await panel.find(".page-header button").click();
});
