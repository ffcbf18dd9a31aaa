import { expect, test } from "vitest";
import { systemPrompt } from "../../src/prompt/system.ts";

const prompt = (mode, roots) => systemPrompt({ mode, roots, platform: "linux", instructions: [] });

test.each(["agent", "plan"])("with no folder, %s mode is told so, and not to use the file tools", (mode) => {
  expect(prompt(mode, [])).toContain("No folder is open");
  expect(prompt(mode, [])).not.toContain("Use the file tools");
  expect(prompt(mode, ["/code"])).not.toContain("No folder is open");
});
