// @vitest-environment happy-dom
import fc from "fast-check";
import { h, render } from "preact";
import { describe, expect, test, vi } from "vitest";
import { act } from "../../../src/hosts/webview/bridge.ts";
import { type PartialParse, parseBlocks, parseMore } from "../../../src/hosts/webview/markdown/blocks.ts";
import { highlightLines } from "../../../src/hosts/webview/markdown/highlight.ts";
import { Markdown } from "../../../src/hosts/webview/markdown/markdown.tsx";
import { splitMarkdown } from "../../../src/hosts/webview/markdown/parts.ts";

vi.mock("../../../src/hosts/webview/bridge.ts", () => ({ act: vi.fn(), state: {} }));

function draw(text: string, streaming = false, into = document.createElement("div")) {
  render(h(Markdown, { text, streaming }), into);
  return into.firstElementChild as HTMLElement;
}

const texts = (root: Element, selector: string) =>
  [...root.querySelectorAll(selector)].map((it) => it.textContent);

function click(element: Element) {
  (element as HTMLElement).click();
  return vi.mocked(act).mock.lastCall;
}

const targets = (text: string) => [...draw(text).querySelectorAll("a")].map((link) => click(link)[1]);

const pieces = [
  ...[
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "    ",
    "word",
    "中文",
    "，",
    "- ",
    "1",
    ". ",
    "> ",
    "# ",
    "---",
    "===",
  ],
  ...["```", "```js\n", "~~", "**", "`", "|a|b|\n", "|-|-|", "[x] ", "[a](", "![a](", ")", "<", ">", "&lt;"],
  ...["<img src=x onerror=f()>", "command:run", "javascript:f()", "https://example.com/a", "src/a.ts:3"],
];
const markdown = fc
  .array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" })
  .map((all) => all.join(""));
const seeded = { seed: 5, numRuns: 300 };

describe("what is drawn", () => {
  test.each([
    ["## Title", "<h2>Title</h2>"],
    ["- a\n  3. b", "<ul><li>a<br>3. b</li></ul>"],
    ["3. a\n   - b", '<ol start="3"><li>a<ul><li>b</li></ul></li></ol>'],
    ["> a\n\n---", "<blockquote><p>a</p></blockquote><hr>"],
    ["~~a~~ `b*c*` *d*", "<p><s>a</s> <code>b*c*</code> <em>d</em></p>"],
    ["**注意：**这是**「重点」**内容", "<p><strong>注意：</strong>这是<strong>「重点」</strong>内容</p>"],
  ])("%j", (text, html) => expect(draw(text).innerHTML).toBe(html));

  test("a table keeps its alignment, inside a box that scrolls", () => {
    const root = draw("|a|b|c|\n|:-|:-:|-:|\n|1|2|3|");
    const classes = [...root.querySelectorAll(".table td")].map((cell) => cell.className);
    expect(classes).toEqual(["align-left", "align-center", "align-right"]);
  });

  test("emphasis nested thousands deep keeps its words", () => {
    expect(draw("*a ".repeat(5000) + "a* ".repeat(5000)).textContent).toBe("a ".repeat(10_000).trim());
  });

  test("a task's mark becomes a labelled icon", () => {
    const root = draw("- [x] one\n- [ ] two\n\n[x] not in a list");
    expect([...root.querySelectorAll(".task")].map((it) => it.getAttribute("aria-label"))).toEqual([
      "Done",
      "Not done",
    ]);
    expect(texts(root, "li, p")).toEqual(["one", "two", "[x] not in a list"]);
  });

  test("code is highlighted, and is copied and inserted exactly", () => {
    const code = 'const a = "<b>";\n\n\t// done ';
    const root = draw(`\`\`\`ts title=a.ts\n${code}\n\`\`\``);
    expect(texts(root, '[data-kinds="keyword"], [data-kinds="comment"]')).toEqual(["const", "// done "]);
    expect(texts(root, "pre")).toEqual([code]);
    expect([...root.querySelectorAll("button")].map(click)).toEqual([
      ["insertCode", code],
      ["copy", code],
    ]);
  });

  test("code too long to colour loses no character", () => {
    const code = "let a = 1;\n".repeat(3000).trim();
    expect(texts(draw(`\`\`\`js\n${code}\n\`\`\``), "pre")).toEqual([code]);
  });

  test("highlighting keeps every character, whatever the language is called", () => {
    const language = fc.constantFrom("ts", "bash", "diff", "html", "yaml", "", "extend", "constructor");
    const keepsText = (code: string, name: string) => {
      const pieces = highlightLines(code, name).flat();
      expect(pieces.map(({ text }) => text).join("")).toBe(code);
    };
    fc.assert(fc.property(markdown, language, keepsText), seeded);
  });
});

describe("links", () => {
  test.each([
    ["See `src/a.ts:12`, `b.py` and `C:\\x\\c.rs:3:9`.", ["src/a.ts:12", "b.py", "C:\\x\\c.rs:3"]],
    ["In src/a.ts:12-20. (lib/b.go) 见src/c.ts，好", ["src/a.ts:12", "lib/b.go", "src/c.ts"]],
    [
      "[a](src/a%20b.ts#L4-L9) [b](docs/b.md#intro) [c](file:///tmp/c.ts)",
      ["src/a b.ts:4", "docs/b.md", "/tmp/c.ts"],
    ],
    ["`app/[id]/页面.tsx`", ["app/[id]/页面.tsx"]],
    ["[`src/a.ts`](https://example.com/x)", ["https://example.com/x"]],
    [
      "见 https://example.com/a，然后 https://example.com/b。",
      ["https://example.com/a", "https://example.com/b"],
    ],
    ["Node.js, README.md, and/or 1/2.5, `console.log`, `a.b()`, example.com:80, github.com/a/b.js", []],
  ])("%j", (text, expected) => expect(targets(text)).toEqual(expected));

  test.each([
    "command:workbench.action.terminal.new",
    "COMMAND:a",
    "command%3Aa",
    "javascript:f()",
    "vscode://ext/run",
    "data:text/html,a",
    "//host/share/a.ts",
    "file://host/share/a.ts",
    "%5C%5Chost%5Ca.ts",
  ])("%s is only its words", (target) => expect(draw(`[go](${target})`).innerHTML).toBe("<p>go</p>"));

  test("an image is a link, and is not fetched", () => {
    const text = "![chart](https://example.com/a.png?secret=1)";
    expect(draw(text).querySelector("img")).toBeNull();
    expect(texts(draw(text), "a")).toEqual(["chart"]);
    expect(targets(text)).toEqual(["https://example.com/a.png?secret=1"]);
  });
});

test("HTML stays text", () => {
  const html = '<img src=x onerror="f()"> <script>f()</script> <!-- a -->';
  expect(draw(html).textContent).toBe(html);
  const isInert = (text: string) => {
    const root = draw(text);
    expect(root.querySelector("img, script, [src], [style], [onerror], a a")).toBeNull();
    for (const link of root.querySelectorAll("a")) expect(link.getAttribute("href")).toMatch(/^(#$|https:)/);
  };
  fc.assert(fc.property(markdown, isInert), seeded);
});

describe("while text streams", () => {
  test("each reading equals a fresh one of the same text", () => {
    const plain = (blocks) => blocks.map((block) => block.map(({ type, content }) => [type, content]));
    const agrees = (text: string, step: number) => {
      let reading: PartialParse | undefined;
      for (let end = 0; end < text.length + step; end += step) {
        reading = parseMore(reading, text.slice(0, end));
        expect(plain(reading.blocks)).toEqual(plain(parseBlocks(text.slice(0, end))));
      }
    };
    fc.assert(fc.property(markdown, fc.integer({ min: 1, max: 5 }), agrees), seeded);
  });

  test("only the last blocks are read again, and an edit above them is seen", () => {
    const text = "A paragraph.\n\n".repeat(500);
    const before = parseMore(undefined, text);
    const after = parseMore(before, `${text}More`);
    expect(after.blocks.filter((block) => !before.blocks.includes(block))).toHaveLength(3);
    expect(parseMore(after, `# ${text}`).blocks[0][0].tag).toBe("h1");
  });

  test("finished blocks and lines of code keep their nodes, to the very end", () => {
    const into = document.createElement("div");
    const start = "# Title\n\nFirst **words**.\n\n```js\nlet a = 1;\n";
    const whole = `${start}${"a++;\n".repeat(90)}\`\`\`\n\n- one\n- two\n\nThe [end].\n\n[end]: https://example.com`;
    const nodes = () => ["h1", "strong", "[data-kinds]"].map((it) => into.querySelector(it).firstChild);
    draw(start, true, into);
    const first = nodes();
    for (let end = start.length; end < whole.length; end += 7) draw(whole.slice(0, end), true, into);
    expect(draw(whole, false, into).innerHTML).toBe(draw(whole).innerHTML);
    expect(nodes().map((node, index) => node === first[index])).toEqual([true, true, true]);
    expect(texts(into, "a")).toEqual(["end"]);
  });
});

describe("a text of megabytes", () => {
  const fill = (piece: string, length = 2_000_000) => piece.repeat(length / piece.length);
  const PROSE = "Some **bold** words.\n\n";

  test.each([
    ["paragraphs", fill(PROSE)],
    ["one list", fill("- an item\n")],
    ["one line", fill("a😀")],
    ["one code block", `\`\`\`\n${fill("let a = 1;\n\n")}\`\`\``],
  ])("of %s has only its end drawn at first", (_, text) => {
    const { textContent } = draw(`${text}\n\nThe end.`);
    expect(textContent.length).toBeLessThan(100_000);
    expect(textContent).toMatch(/The end\.$/);
    expect(textContent.isWellFormed()).toBe(true);
  });

  test("is cut between blocks, at places that stay as it grows", () => {
    const text = fill(`${PROSE}- a\n\n  b\n\n\`\`\`\nc\n\nd\n\`\`\`\n\n`, 300_000);
    const parts = splitMarkdown(text);
    const contents = (part: string) => parseBlocks(part).flatMap((block) => block.map((it) => it.content));
    expect(parts).toHaveLength(8);
    expect(parts.flatMap(contents)).toEqual(contents(text));
    expect(splitMarkdown(text.slice(0, 250_000)).slice(0, -1)).toEqual(parts.slice(0, 6));
  });

  test("has its code copied whole, and its links defined from afar", () => {
    const code = fill("let a = 1;\n").trim();
    const copy = draw(`\`\`\`\n${code}\n\`\`\``).querySelectorAll("button")[1];
    expect(click(copy)[1] === code).toBe(true);
    expect(targets(`[top]: https://example.com\n\n${fill(PROSE)}See [top].`)).toEqual([
      "https://example.com",
    ]);
  });
});
