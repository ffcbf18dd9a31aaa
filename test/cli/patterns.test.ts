import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expandPatterns } from "../../src/hosts/cli/patterns.ts";
import { scratchFolder } from "../support/scratch.ts";

test("on Windows, a pattern has backslashes, plain brackets and any letter case", () => {
  const folder = join(scratchFolder({ "App (x86)/docs/A [1].chat.md": "" }), "App (x86)");
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  expect(expandPatterns([`${folder}\\docs\\a [1]*.CHAT.md`])).toEqual([join(folder, "docs/A [1].chat.md")]);
});
