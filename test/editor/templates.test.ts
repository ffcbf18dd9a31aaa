import { readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { call } from "../app/language/sample.ts";
import { says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";

const editor = useEditor("templates");

test("a template takes the file, the selection and an input, and waits to be sent", async () => {
  editor.write({
    "a.txt": "# %% assistant",
    ".chatmd/templates/ticket.chat.md": "# %% user\n/lint {{file}} for {{id}}\n\n{{selection}}\n",
    ".agents/skills/lint/SKILL.md": "Lint it.\n\nRun the linter twice.",
  });
  await editor.open("a.txt");
  await editor.press("Control+A");
  await editor.start("chatmd.newChatFromTemplate");
  await editor.choose("ticket");
  await editor.enter("ticket · id", "T-1");
  await eventually(editor.text).toBe("# %% user\n/lint a.txt for T-1\n\n```\n# %%% assistant\n```\n");
  expect(editor.model.requests).toEqual([]);

  const path = await editor.inHost((vscode) => vscode.window.activeTextEditor.document.fileName);
  editor.model.add(says("Linted."));
  await editor.press("Shift+Enter");
  await eventually(() => readFileSync(path, "utf8")).toContain('skills=["lint"]');
  await editor.idle();
  expect(JSON.stringify(editor.model.requests[0].body)).toContain("Run the linter twice.");
});

test("a template that cannot be used is listed, and says why", async () => {
  editor.write({
    ".chatmd/templates/eager.chat.md": `# %% user\nGo\n# %% assistant\n${call("list_files")}\n`,
  });
  await editor.start("chatmd.newChatFromTemplate");
  await editor.choose("eager");
  await eventually(editor.notices).toEqual([expect.stringMatching(/eager\.chat\.md: .*call/)]);
});

test("a new chat starts with the quick-launch selection", async () => {
  editor.write({
    ".hwchat/skills/a.md": "A.",
    ".hwchat/skills/b.md": "B.",
    "../.copilot/.skill-quick-launch.json": '{"active":["b"]}',
  });
  onTestFinished(() => rmSync(editor.path("../.copilot"), { recursive: true }));
  await editor.execute("chatmd.newChat");
  await eventually(editor.text).toBe('skills="b"\n\n# %% user\n');
});
