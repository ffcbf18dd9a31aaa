import fc from "fast-check";

/** Pieces of the format itself, and of what editors change, so that random text is full of near misses. */
const FRAGMENTS = [
  ...[
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\r",
    "\r\n",
    "\u00a0",
    "\u2028",
    "\ufeff",
    "\0",
    "\x1b",
    "\ud83d",
  ],
  ...[
    "a",
    "word",
    "你好",
    "🙂",
    "5",
    "null",
    "true",
    '"',
    "{",
    "}",
    "[1]",
    "{}",
    "#",
    "%",
    ":",
    "&",
    "<",
    ">",
    "`",
  ],
  ...["# %% user", "# %% Assistant", "# %%% tool_execute", "## %% thinking", "## %% text", "# %% us", "er"],
  ...["\n# %% user\n", "\n## %% text\n", "\n```\n", "```", "~~~", "<![CDATA[", "]]>", "]]", "&amp;"],
  ...["<cmd:tool_call>\n<cmd:tool_name>x</cmd:tool_name>", "\n</cmd:tool_call>", "</cmd:param>", "<cmd:tool"],
  ...[
    "<tool_call>\n<tool_name>x</tool_name>",
    "\n</tool_call>",
    "<tool_result>",
    "</tool_result>",
    "Error: ",
  ],
  ...[
    "<!-- chatmd exact -->",
    "\n<!-- chatmd stop=length -->\n",
    "-->",
    "&#x00000A;",
    "&#x00",
    "m::0123abcd",
  ],
  ...[
    "[a](b.txt)",
    "\n![a](cmdassets/b.png)\n",
    "[",
    "](",
    ".txt)",
    "Attached file at a.txt",
    "<cmd:arguments>",
  ],
];

export const nastyText = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 12 })
  .map((parts) => parts.join(""));

export const nastyWords = nastyText.filter((text) => text.trim() !== "");

const nastyJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    nastyText,
    fc.constantFrom(null, true, false, 0, 5, -1.5, 1e21),
    nastyText.map((text) => JSON.stringify([text])),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(nastyText, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
})).value;

export const nastyCall = fc.record(
  { name: nastyText, arguments: fc.dictionary(nastyText, nastyJson, { maxKeys: 3, noNullPrototype: true }) },
  { noNullPrototype: true },
);

export function randomEdit(text: string, [a, b, insert]: readonly [number, number, string]) {
  const from = a % (text.length + 1);
  return { from, to: Math.min(text.length, from + (b % 40)), insert };
}

export const editSeed = fc.tuple(fc.nat(), fc.nat(), nastyText);

export const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 1500) };
