import { times } from "./measure.ts";

/** Files of 4 KB and 64 lines. Each has a last line of its own, which shows that all of it was read. */
export function sourceFiles(count: number): {
  paths: string[];
  lastLines: string[];
  files: Record<string, string>;
} {
  const path = (file: number): string => `src/file${file}.js`;
  const lastLine = (file: number): string => `// The end of file ${file}.`;
  const line = (index: number): string => `export const value${index} = compute("text", ${index}); //`;
  const content = (file: number): string =>
    [...times(63, line), lastLine(file)].map((text) => `${text.padEnd(63, ".")}\n`).join("");
  return {
    paths: times(count, path),
    lastLines: times(count, lastLine),
    files: Object.fromEntries(times(count, (file) => [path(file), content(file)])),
  };
}

export const pathInTree = (index: number): string =>
  `package${index % 50}/module${index % 1000}/file${index}.js`;

/** 25 lines, which the files of a large tree are made of. */
export const FILLER = 'export const value = compute("text", 1);\n'.repeat(25);

const TURN_BYTES = 2000;
const ANSWER = `${"The function **reads** the `input`, checks each entry and returns what is left.\n".repeat(10)}
\`\`\`js
${'const kept = entries.filter((entry) => entry.name !== "");\n'.repeat(19)}\`\`\``;

/** A chat of about that size, in turns of 2 KB, which ends with an empty user block. */
export function chatOf(bytes: number): string {
  const turn = (index: number): string =>
    `# %% user\nQuestion ${index}: what does this do?\n\n# %% assistant\n${ANSWER}\n\n`;
  return `${times(bytes / TURN_BYTES, turn).join("")}# %% user\n`;
}

/** Turns of 2 KB with thinking, a call, its result, notes and Chinese. Each reads a `note.txt` of "A note." */
export function workedChat(turns: number): string {
  const note = "<!-- chatmd model=m in=900 out=40 -->";
  const turn = (index: number): string => `# %% user
Question ${index}: 这段文本做什么？

# %% assistant
## %% thinking
I should read the note.
## %% text
<cmd:tool_call>
<cmd:tool_name>read_file</cmd:tool_name>
<cmd:param name="path">note.txt</cmd:param>
</cmd:tool_call>
${note}

# %% tool_execute
<tool_result>
A note.
</tool_result>
<!-- chatmd verdict=allow rule=review:read ms=1 -->

# %% assistant
${ANSWER}
${note}

`;
  return `${times(turns, turn).join("")}# %% user\n`;
}

export const questionsIn = (text: string): number => text.match(/Question \d+:/g)?.length ?? 0;
