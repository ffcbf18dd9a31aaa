import { expect, test } from "vitest";
import { finishes, hangs, httpError, reply, says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("endings");
const panel = usePanel(editor);

const cutOff = (text: string) => reply(says(text), finishes("length"));
const boxHasKeyboard = () => panel.find(".composer > textarea:focus").waitFor();
const chatHasKeyboard = () => editor.page.locator('.monaco-editor.focused[data-uri$=".chat.md"]').waitFor();

test("in the text editor, each reply that is cut off says so, and is resumed from there", async () => {
  editor.model.add(cutOff("One"), cutOff(" two"), says(" three."));
  const file = await editor.openChat();
  await editor.press("Shift+Enter");
  for (const text of ["One", "One two"]) {
    await editor.answered(file, text);
    await eventually(editor.notices).toEqual([expect.stringContaining("reached the limit")]);
    await editor.click("Resume");
  }
  await editor.answered(file, "One two three.");
  await editor.makeRoomForToasts();
});

test("the sidebar says it in place, with no notice over its message box", async () => {
  editor.model.add(cutOff("One"), says(" two."));
  await panel.send("Count");
  await panel.frame.getByRole("alert").getByText("reached the limit").waitFor();
  expect(await editor.notices()).toEqual([]);
  await panel.button("Resume").click();
  await panel.answered("One two.");
  await boxHasKeyboard();
});

test("a warning about a reply comes each time", async () => {
  for (const _ of [1, 2]) {
    editor.model.add(says(""));
    await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.notices).toEqual([expect.stringContaining("empty reply")]);
    await editor.idle();
    await editor.execute("notifications.clearAll");
    await eventually(editor.notices).toEqual([]);
  }
  await editor.makeRoomForToasts();
});

test("a long error is not cut to one line", async () => {
  editor.write({ "big.log": "a line of the log\n".repeat(9000) });
  const refusal = httpError(400, "This model's maximum context length is 8192 tokens.");
  editor.model.add(refusal, refusal, refusal);
  await editor.openChat("# %% user\nRead [this](big.log)");
  await editor.press("Shift+Enter");
  await eventually(editor.notices).toEqual([expect.stringContaining("too large by itself")]);
  const message = editor.page.locator(".notification-toast .notification-list-item-message");
  await eventually(() => message.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});

test("after a stop in the status bar, typing goes on in the draft, which is sent as an ordinary message", async () => {
  editor.model.add(reply(says("Wrong way"), hangs()), says("Right."));
  const file = await editor.openChat();
  await editor.press("Shift+Enter");
  await eventually(editor.text).toContain("Wrong way");
  await editor.type("No,");
  await eventually(editor.text).toContain("queued=draft -->\nNo,");
  await editor.status().click();
  await editor.idle();
  await chatHasKeyboard();
  await editor.type(" turn left");
  await editor.press("Shift+Enter");
  await editor.answered(file, "-->\n\n# %% user\nNo, turn left\n\n# %% assistant\nRight.");
  expect(editor.model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual([
    "Hi",
    "No, turn left",
  ]);
});

test("the keyboard is back in the chat after a choice in the status bar", async () => {
  await editor.openChat();
  await editor.status().click();
  await editor.choose(/^Choose Mode$/);
  await editor.choose(/^plan$/);
  await eventually(editor.text).toContain('mode="plan"');
  await chatHasKeyboard();
});

test("the keyboard is back in the message box after a click on a mode, the plan, Retry or a handoff", async () => {
  editor.model.add(says("A plan."), says("Done."), says("Done again."));
  await panel.button("Mode: Agent").click();
  await panel.frame.getByRole("menuitemradio", { name: /^Plan/ }).click();
  await panel.button("Mode: Plan").waitFor();
  await boxHasKeyboard();
  await panel.send("Plan it");
  await panel.button("Run the plan in Agent mode").click();
  await panel.answered("Done.");
  await boxHasKeyboard();
  await panel.find(".turn.assistant").last().getByRole("button", { name: "Retry" }).click();
  await panel.answered("Done again.");
  await boxHasKeyboard();
  await panel.choose("More", "Continue this task in a new chat");
  await panel.find(".turn.summary").waitFor();
  await boxHasKeyboard();
});

test("a message of many lines takes only a part of the sidebar", async () => {
  await panel.open(`# %% user\n${"a line of the log\n".repeat(500)}`);
  expect(await panel.find(".bubble").evaluate((it) => it.clientHeight / innerHeight)).toBeLessThan(0.5);
});
