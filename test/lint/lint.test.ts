import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createLinter } from "../../src/app/lint/lint.ts";
import { peekSettings } from "../../src/app/settings/load.ts";
import { appendBlock, userBlock } from "../../src/chat/blocks.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { blockMarker } from "../../src/chat/markers.ts";
import { parseChat, reparse } from "../../src/chat/parse.ts";
import { ReplyFormatter } from "../../src/chat/reply-formatter.ts";
import { formatResult } from "../../src/chat/results.ts";
import { showBlock } from "../../src/chat/show.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";

// Put together here, so that no scanner takes this file for a leak.
const KEY = ["sk", "ant", "api03", "R2d9fKq7Lm3Zx8Wc1Vb6Nt4Ys5Hg0Jp"].join("-");
const CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n";
const call = (inner = '<cmd:param name="path">a</cmd:param>\n') =>
  `<cmd:tool_call>\n<cmd:tool_name>read_file</cmd:tool_name>\n${inner}</cmd:tool_call>\n`;
const RESULT = "# %% tool_execute\n<tool_result>\nalpha\n</tool_result>\n";
const ASKED = "# %% user\nHi\n\n# %% assistant\n";
const LATER = "\n# %% user\nNext\n";

function linting(files = {}) {
  const small = { type: "openai", base_url: "http://localhost:1", model_name: "m", contextWindow: 1000 };
  const configs = { work: { type: "anthropic" }, small };
  scratchHome({ ".config/chatmd/config.json": JSON.stringify({ "chatmd.apiConfigs": configs }) });
  const root = scratchFolder(files);
  const settings = peekSettings({ roots: () => [root], trusted: () => true, locale: "en" });
  const linter = () => createLinter(join(root, "a.chat.md"), settings);
  const lint = (text) => linter()(parseChat(text));
  const brief = (text) =>
    lint(text).map(({ code, severity, from, to }) => [code, severity, text.slice(from, to)]);
  return { linter, lint, brief };
}

describe.each(["\n", "\r\n", "\r"])("with the line end %j", (lineEnd) => {
  const stored = (text) => text.replaceAll("\n", lineEnd);

  test.each([
    ["# %% usr\nHi\n", "mistyped-marker", "error", "# %% usr", "# %% user\nHi\n"],
    ["# %% uesr\nHi.\n# %% user\n", "mistyped-marker", "error", "# %% uesr", "# %% user\nHi.\n# %% user\n"],
    [
      "# %% user\nHi\n#%% Assistant\n",
      "mistyped-marker",
      "error",
      "#%% Assistant",
      "# %% user\nHi\n# %% assistant\n",
    ],
    [
      "# %% user\n ## %% tool-execute \n",
      "mistyped-marker",
      "error",
      " ## %% tool-execute",
      "# %% user\n# %% tool_execute \n",
    ],
    ["# %% user: Why?\n", "mistyped-marker", "error", "# %% user: Why?", "# %% user\nWhy?\n"],
    [
      `${ASKED}Yes\n<!-- chatmd model=m -->\n# %% usre\n`,
      "mistyped-marker",
      "error",
      "# %% usre",
      `${ASKED}Yes\n<!-- chatmd model=m -->\n# %% user\n`,
    ],
    [`${ASKED}## %% thinkng\n`, "mistyped-marker", "error", "## %% thinkng", `${ASKED}## %% thinking\n`],
    [
      "selectedconfig=work\n# %% user\n",
      "unknown-key",
      "error",
      "selectedconfig",
      "selectedConfig=work\n# %% user\n",
    ],
    ["max_tokens = 5\n# %% user\n", "unknown-key", "error", "max_tokens", "maxTokens = 5\n# %% user\n"],
    ["colour=red\n# %% user\n", "unknown-key", "warning", "colour", "# %% user\n"],
    ["mode=fast\n# %% user\n", "bad-preamble", "error", "mode=fast", "# %% user\n"],
    ["base_url=x\n# %% user\n", "bad-preamble", "error", "base_url=x", "# %% user\n"],
    [
      "mode=plan\nwhy so?\n# %% user\n",
      "bad-preamble",
      "error",
      "why so?",
      "mode=plan\n# %% user\nwhy so?\n# %% user\n",
    ],
    [
      'selectedConfig="wrok"\n# %% user\n',
      "unknown-config",
      "error",
      "wrok",
      'selectedConfig="work"\n# %% user\n',
    ],
    [
      "# %% user\nSee\n[a](gone.txt)\n",
      "missing-attachment",
      "error",
      "[a](gone.txt)",
      "# %% user\nSee\n[a]&#x000028;gone.txt)\n",
    ],
    [`# %% user\nUse ${KEY}.\n`, "secret", "error", KEY, "# %% user\nUse [redacted].\n"],
    [
      `${ASKED}${call()}${LATER}`,
      "missing-result",
      "error",
      "<cmd:tool_call>",
      `${ASKED}${call()}\n${RESULT.replace("alpha", "Error: no result was recorded for this call.")}${LATER}`,
    ],
  ])("%j is found and fixed", (text, code, severity, spanned, fixed) => {
    const { lint, brief } = linting();
    expect(brief(stored(text))).toEqual([[code, severity, spanned]]);
    expect(applyEdit(stored(text), lint(stored(text))[0].fix.edit)).toBe(stored(fixed));
    expect(lint(stored(fixed))).toEqual([]);
  });

  test.each([
    [`${ASKED}${call().replace("</cmd:tool_call>\n", "")}${RESULT}`, "malformed-call", "error"],
    [`${ASKED}${call().replace("\n</cmd:tool_call>", "</cmd:tool_call>")}`, "malformed-call", "error"],
    [`${ASKED}${call().replace(/<cmd:tool_name>.*\n/, "")}`, "malformed-call", "error"],
    [
      `${ASKED}${call('<cmd:param name="a">1\n<cmd:param name="b">2</cmd:param>\n')}${RESULT}`,
      "malformed-call",
      "error",
    ],
    [
      `${ASKED}${call("<cmd:param>1</cmd:param>\n<cmd:param name=b>2</cmd:param>\n")}${RESULT}`,
      "malformed-call",
      "error",
    ],
    [`${ASKED}${call('<cmd:arguments>{"a":</cmd:arguments>\n')}`, "malformed-call", "error"],
    [`${ASKED}${call()}`, "missing-result", "warning"],
    [`${ASKED}${call()}${call()}${RESULT}${LATER}`, "missing-result", "error"],
    [`${ASKED}Done\n${RESULT}`, "stray-result", "warning"],
    [`# %% user\n[a](gone.txt)\n# %% assistant\nYes\n`, "missing-attachment", "warning"],
    [`# %% user\n${CONFLICT}`, "merge-conflict", "error"],
    [`<<<<<<< HEAD\nmode=plan\n=======\nmode=chat\n>>>>>>> b\n# %% user\n`, "merge-conflict", "error"],
    [
      `# %% user\n<<<<<<< HEAD\nA\n# %% assistant\nB\n=======\nC\n# %% assistant\nD\n>>>>>>> b\n`,
      "merge-conflict",
      "error",
    ],
    [
      `${ASKED}<<<<<<< HEAD\nA\n<!-- chatmd in=1 -->\n=======\nB\n<!-- chatmd in=2 -->\n>>>>>>> b\n`,
      "merge-conflict",
      "error",
    ],
    ['title="open\n# %% user\n', "bad-preamble", "error"],
  ])("%j is found", (text, code, severity) => {
    expect(
      linting()
        .brief(stored(text))
        .map((finding) => finding.slice(0, 2)),
    ).toEqual([[code, severity]]);
  });

  test.each([
    "What is x = 1?\nx = 1\n",
    "---\nx: 1\n---\nMy title\n=======\nmode=plan # why\n# %% user\n[a](a.txt) [b](https://b.c/d.txt) `[c](c.txt)`\n",
    "# %% user\n# %%\nimport os\n# %% [markdown]\n# %% setup\n# %% users\n# %% user data\n% user\n# %%% user\n",
    "# %% user\n```py\n# %% usr\n```\n",
    `${ASKED}Title\n=======\n\n\`\`\`\n${call()}\`\`\`\nUse \`<cmd:tool_call>\`.\n`,
    `${ASKED}\`\`\`\n${CONFLICT}\`\`\`\n<!-- chatmd in=1 -->\n`,
    `${ASKED}<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n`,
    `${ASKED}${call(`<cmd:param name="a">\`\`\`\n${CONFLICT}# %% usr</cmd:param>\n`)}${RESULT.replace("alpha", CONFLICT)}`,
    "# %% user\nsk-fading-circle-container-large, task-a1b2c3d4e5f6a7b8c9d0e1f2, apiKey: process.env.OPENAI_API_KEY\n",
    "# %% user\nsk-xxxxxxxxxxxxxxxxxxxxxxxxxxxx AKIAIOSFODNN7EXAMPLE api_key=YOUR_API_KEY_GOES_IN_HERE_1\n",
  ])("%j has no fault", (text) => {
    expect(linting({ "a.txt": "" }).lint(stored(text))).toEqual([]);
  });
});

test("keys of many kinds are found, and no finding repeats one", () => {
  const random = "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0yZ1c3e";
  const pem = ["-----BEGIN RSA PRIVATE", `KEY-----\n${random}\n${random}\n-----END`].join(" ");
  const text = `selectedConfig="${KEY}"\nmode=${KEY}\n# %% user\nghp_${random} AKIA${"Q7RT2ZP4LM9XC3VB"} ${pem}
DEEPSEEK_API_KEY=${random} Authorization: Bearer ${random} [a](${KEY}.txt)`;
  const findings = linting().lint(text);
  expect(findings.filter(({ code }) => code === "secret")).toHaveLength(8);
  expect(findings).toHaveLength(11);
  expect(JSON.stringify(findings)).not.toMatch(/R2d9f|aB3dE|Q7RT/);
});

test("a key in a stored result is found at its link, by line, and not repeated", () => {
  const { lint } = linting({
    "cmdassets/r.txt": `one\r\ntoken ${KEY}`,
    "cmdassets/s.txt": "none",
    "t.txt": KEY,
  });
  const stored = (target) => `${ASKED}${call()}${RESULT.replace("alpha", `[Tool Result](${target})`)}`;
  const text = stored("cmdassets/r.txt");
  const [{ code, severity, from, to, message }] = lint(text);
  expect([code, severity, text.slice(from, to)]).toEqual([
    "secret",
    "error",
    "[Tool Result](cmdassets/r.txt)",
  ]);
  expect(message).toMatch(/^Line 2 of cmdassets\/r.txt(?!.*R2d9f)/);
  expect([lint(stored("cmdassets/s.txt")), lint(stored("t.txt"))]).toEqual([[], []]);
});

test.each(["# %% user\n", ASKED])(
  "a conflict in a fence under %j is a warning, whose fix keeps the words",
  (above) => {
    const { lint } = linting();
    const text = `${above}\`\`\`\n${CONFLICT}\`\`\`\n`;
    expect(lint(text)).toMatchObject([
      { code: "merge-conflict", severity: "warning", from: text.indexOf("<") },
    ]);
    const fixed = applyEdit(text, lint(text)[0].fix.edit);
    expect(lint(fixed)).toEqual([]);
    expect(parseChat(fixed).blocks.map(showBlock)).toEqual(parseChat(text).blocks.map(showBlock));
  },
);

test("the window counts attachments and stored results, but nothing that a summary or a trim leaves out", () => {
  const words = "word ".repeat(800);
  const { brief } = linting({ "big.txt": words, "cmdassets/r.txt": words });
  const found = (text) => brief(`selectedConfig=small\n${text}`).map(([code]) => code);
  const stored = `${ASKED}${call()}${RESULT.replace("alpha", "[Tool Result](cmdassets/r.txt)")}`;
  for (const text of [`${ASKED}${words}${LATER}`, "# %% user\n[a](big.txt)\n", stored])
    expect(found(text)).toEqual(["too-large"]);
  expect(found(`${ASKED}${words}\n# %% summary\nShort${LATER}`)).toEqual([]);
  expect(found(`${stored}<!-- chatmd trimmed -->\n`)).toEqual([]);
  expect(brief(`selectedConfig=work\n${ASKED}${words}`)).toEqual([]);
});

const LINES = [
  ...[
    "# %% user",
    "# %% assistant",
    "# %% tool_execute",
    "# %% system",
    "# %% summary",
    "# %% usr",
    "## %% thinking",
  ],
  ...[
    "<<<<<<< HEAD",
    "=======",
    ">>>>>>> b",
    "```",
    "",
    "text",
    "[a](gone.txt)",
    "<!-- chatmd queued=later -->",
  ],
  ...[
    "<tool_result>",
    "</tool_result>",
    "<cmd:tool_call>",
    '<cmd:param name="a">',
    "<![CDATA[",
    "]]>",
    "mdoe=plan",
  ],
  call().trimEnd(),
  CONFLICT.trimEnd(),
];
const lines = (choices) =>
  fc.array(fc.constantFrom(...choices), { maxLength: 25, size: "max" }).map((all) => all.join("\n"));

test("after any edits, a linter finds what a new one finds", () => {
  const { linter } = linting();
  const text = lines([...LINES, KEY, "selectedConfig=small", "word ".repeat(400)]);
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(30),
    fc.constantFrom("", "x", ...LINES.map((line) => `\n${line}\n`)),
  );
  const property = fc.property(text, fc.array(edit, { maxLength: 8 }), (start, edits) => {
    const lint = linter();
    let [whole, chat] = [start, parseChat(start)];
    lint(chat);
    for (const [at, length, insert] of edits) {
      const from = at % (whole.length + 1);
      const made = { from, to: Math.min(from + length, whole.length), insert };
      [whole, chat] = [applyEdit(whole, made), reparse(chat, made)];
      expect(lint(chat)).toEqual(linter()(parseChat(whole)));
    }
  });
  fc.assert(property, { seed: 8, numRuns: 400 });
});

test("whatever a person, a model and a tool say, the chat that is written has no fault", () => {
  const { lint } = linting();
  const said = lines(LINES);
  // A message is the person's own, so a slip in it is theirs to see.
  const asked = lines(LINES.filter((line) => line !== "# %% usr"));
  const property = fc.property(
    asked,
    said,
    said,
    said,
    said,
    (question, thought, words, argument, result) => {
      const formatter = new ReplyFormatter();
      const calls = [{ name: "t", arguments: { a: argument, b: [argument] } }];
      const reply =
        formatter.add("thinking", thought) +
        formatter.add("text", words) +
        formatter.end(calls, { model: "m" });
      const answer = formatResult({ pieces: [{ type: "text", text: result }], isError: false }, { ms: 1 });
      const text = `${userBlock(`Q\n${question}`)}\n${blockMarker("assistant")}${reply}`;
      const whole = applyEdit(text, appendBlock(parseChat(text), "tool_execute", answer)) + LATER;
      expect(lint(whole)).toEqual([]);
    },
  );
  fc.assert(property, { seed: 8, numRuns: 400 });
});

test("a keystroke reads only its own turn", () => {
  const lint = linting().linter();
  const read = new Set();
  const parsed = parseChat(`${ASKED}${call()}${RESULT}`.repeat(200));
  const watched = (block, index) =>
    new Proxy(block, { get: (target, key) => read.add(index) && target[key] });
  const chat = { ...parsed, blocks: parsed.blocks.map(watched) };
  const at = chat.length / 2 + "# %% user\nH".length;
  const edited = reparse(chat, { from: at, to: at, insert: "x" });
  lint(chat);
  read.clear();
  lint(edited);
  expect([...read].sort((a, b) => a - b)).toEqual([0, 298, 299]);
});
