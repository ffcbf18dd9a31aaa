import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { readLine } from "../../src/hosts/cli/terminal/keyboard.ts";

test.each([false, true])("on Windows, raw mode ends once, after reading has (fresh: %s)", async (fresh) => {
  const keyboard = new PassThrough();
  const readingAtEnd = [];
  let reading = false;
  // As Node does for a terminal, reading stops a tick after the pause.
  keyboard.on("pause", () => process.nextTick(() => (reading = !keyboard.isPaused())));
  keyboard.on("resume", () => (reading = true));
  keyboard.setRawMode = (isRaw) => {
    if (!isRaw) readingAtEnd.push(reading);
    return Object.assign(keyboard, { isRaw });
  };
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  vi.spyOn(process, "stdin", "get").mockReturnValue(keyboard);
  const shown = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    Object.defineProperty(process, "platform", { value: platform });
    vi.restoreAllMocks();
  });

  const answer = readLine("Allow? ", { fresh });
  await vi.waitFor(() => expect(shown.mock.calls.join()).toContain("Allow? "));
  keyboard.write("y\r");
  expect(await answer).toBe("y");
  expect(readingAtEnd).toEqual([false]);
});
