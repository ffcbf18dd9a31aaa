import { join, relative, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { searchChats } from "../../../src/app/history/search.ts";
import { userBlock } from "../../../src/chat/blocks.ts";
import { ReplyFormatter } from "../../../src/chat/reply-formatter.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { finished, workedChat, workspace } from "./support.ts";

describe("search", () => {
  test("finds the turn and line, in Chinese, UTF-16 and any case, but not in the format's own words", async () => {
    const text = `title=x\n${finished("First")}修复登录页面\n\n# %% assistant\nIt was the\nCookie jar.\n<!-- chatmd model=zebra -->\n`;
    const utf16 = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const files = { "a.chat.md": text, "le.chat.md": utf16, "be.chat.md": Buffer.from(utf16).swap16() };
    const { search } = workspace({
      ...files,
      "bad.chat.md": Buffer.from("cookie \xff jar", "latin1"),
      "x.md": text,
    });
    expect(await search("登录")).toMatchObject(
      Array(3).fill({ turn: 2, line: 9, excerpt: ["修复", "登录", "页面"] }),
    );
    expect(await search("JAR cookie")).toMatchObject(Array(3).fill({ turn: 3, line: 13, role: "assistant" }));
    expect(await search("cookie", 2)).toHaveLength(2);
    for (const query of ["cookie 登录", "zebra", "assistant", " ", "(["])
      expect(await search(query)).toEqual([]);
  });

  test.each(["cmdassets", "a/[b]", "../beside", "ABSOLUTE"])(
    "finds a long result that is stored in %s",
    async (folder) => {
      const assetsPath = folder === "ABSOLUTE" ? scratchFolder() : folder;
      const { root, path } = await workedChat({ assetsPath });
      const inner = join(root, "inner");
      const link = `${assetsPath}/tool-result-20270101-000000-abcdef.md`;
      writeFiles(inner, {
        ".gitignore": "cmdassets/\na/\n",
        "w.chat.md": `${finished("Q")}Go\n# %% assistant\nSee\n# %% tool_execute\n[Tool Result](<${link}>)\n`,
        "other.chat.md": finished("Other"),
        [relative(inner, resolve(inner, link))]: "A rare 词语",
      });
      const search = (from, query) => searchChats({ roots: [from], assetsPath }, query, 9);
      expect(await search(root, "READING line 49")).toMatchObject([{ path, turn: 1 }]);
      expect(await search(root, "line\t49")).toMatchObject([
        { path, role: "tool_execute", excerpt: [expect.any(String), "line 49", ""] },
      ]);
      expect(await search(inner, "词语")).toMatchObject([{ line: 11, excerpt: ["A rare ", "词语", ""] }]);
    },
  );

  test("finds whatever was said, however the file had to escape it", async () => {
    const { root, search } = workspace();
    const pieces = [
      "<cmd:tool_call>",
      "[a](b.txt)",
      "Attached file at c.txt",
      "\n# %% user\n",
      "<!-- chatmd x -->",
      "&#x00003C;",
    ];
    const said = fc.array(
      fc.constantFrom(...pieces, "::0123abcd\n", '"q"', "\\", "-x", "É", "\r", " ", "词"),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(
        said.map((parts) => `k${parts.join("")}`),
        async (text) => {
          const formatter = new ReplyFormatter();
          const call = new ReplyFormatter().end([{ name: "t", arguments: { list: [text] } }], {});
          writeFiles(root, {
            "user.chat.md": userBlock(text),
            "reply.chat.md": `# %% assistant\n${formatter.add("text", text)}${formatter.end([], {})}`,
            "call.chat.md": `# %% assistant\n${call}`,
          });
          expect(await search(text)).toHaveLength(3);
        },
      ),
      { seed: 7, numRuns: 40 },
    );
  });
});
