import { expect, test } from "vitest";
import { keepPreset } from "../../../src/app/settings/chosen-preset.ts";
import { peekSettings } from "../../../src/app/settings/load.ts";
import { scratchFolder, scratchHome, writeFiles } from "../../support/scratch.ts";

function workspace(settings?: object) {
  const root = scratchFolder(settings && { ".vscode/settings.json": JSON.stringify(settings) });
  return { roots: () => [root], trusted: () => true, locale: "en" };
}

test("a chosen preset holds in its workspace alone", () => {
  scratchHome();
  const [here, there] = [workspace(), workspace()];
  keepPreset(here, "autopilot");
  expect([here, there].map((host) => peekSettings(host).preset)).toEqual(["autopilot", "review"]);
});

test.each([
  ["full", "ask", "ask"],
  ["ask", "review", "ask"],
  ["review", "full", "review"],
])("%s, where the workspace's settings say %s, is %s", (chosen, set, inEffect) => {
  scratchHome();
  const host = workspace({ "chatmd.preset": set });
  keepPreset(host, chosen);
  expect(peekSettings(host).preset).toBe(inEffect);
});

test("a later change of the user's own setting wins", () => {
  const home = scratchHome();
  const host = workspace();
  keepPreset(host, "full");
  writeFiles(home, { ".config/chatmd/config.json": '{ "chatmd.preset": "ask" }' });
  expect(peekSettings(host).preset).toBe("ask");
  keepPreset(host, "review");
  expect(peekSettings(host).preset).toBe("review");
});
