import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportChat, saveExport } from "../../../src/app/history/export.ts";
import { usageOf } from "../../../src/app/history/facts.ts";
import { userBlock } from "../../../src/chat/blocks.ts";
import { parseChat } from "../../../src/chat/parse.ts";
import { ReplyFormatter } from "../../../src/chat/reply-formatter.ts";
import { finished, read, workedChat, workspace } from "./support.ts";

describe("export", () => {
  const exported = async (path, format, text = read(path)) =>
    [...(await exportChat({ path, text, assetsPath: "cmdassets" }, format))].join("");

  test("Markdown is clean, and HTML and JSON hold the long results", async () => {
    const { path } = await workedChat();
    expect(await exported(path, "md")).toBe(
      "# Fix 登录 now a note.txt\n\n## User\n\nFix 登录 now\n\n> Attached: `a note.txt`\n\n## Assistant\n\nReading.\n\n" +
        "> `read_file long.txt`\n\n> `write_file out.txt`\n\n> `delegate Look around`\n\nAll <b>done</b>.\n",
    );
    expect(await exported(path, "html")).toMatch(
      /Secret thought.*long line 49.*written body.*All &lt;b&gt;done/s,
    );
    const { blocks, usage } = JSON.parse(await exported(path, "json"));
    expect(blocks[2]).toMatchObject({
      text: expect.stringContaining("long line 49"),
      note: { verdict: "allow" },
    });
    expect(usage).toEqual(usageOf(parseChat(read(path))));
  });

  test("overwrites an earlier export, but no chat, whatever its name", async () => {
    const { root } = workspace({ "notes.md": finished("Notes"), "out.md": "# Earlier\n" });
    await saveExport(["new"], join(root, "out.md"));
    await expect(saveExport(["new"], join(root, "notes.md"))).rejects.toThrow("Choose another");
    expect([read(join(root, "out.md")), read(join(root, "notes.md"))]).toEqual(["new", finished("Notes")]);
  });

  test("in HTML, text stays text and nothing is loaded", async () => {
    const { root } = workspace();
    const bad =
      "</title></pre><script>x</script><img src=x onerror=y> ![p](https://a.test/p.png) [l](javascript:x)";
    const formatter = new ReplyFormatter();
    const body =
      formatter.add("thinking", bad) +
      formatter.add("text", bad) +
      formatter.end([{ name: bad, arguments: { [bad]: bad } }], {});
    const text = `${userBlock(bad)}\n# %% assistant\n${body}\n# %% tool_execute\n${bad}\n# %% settings\nkey=hidden`;
    const html = await exported(join(root, "a.chat.md"), "html", text);
    expect(html).not.toMatch(/<script|<img|href="javascript|hidden/);
    expect(html.match(/<\/title>|<\/pre>/g)).toHaveLength(3);
    expect(await exported(join(root, "a.chat.md"), "json", text)).not.toContain("hidden");
  });
});
