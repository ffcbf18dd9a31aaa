// Each feature on an input of a usual size, and on one ten times as large.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../test/support/scratch.ts";
import { type Case, CHATMD_AND_FLOOR, interleave, now, type Row, times, within } from "./measure.ts";
import { callsAtOnce, callsInTurn, DONE, lastBody, MODEL, says, streamedCall } from "./model.ts";
import { NODE } from "./peers.ts";
import type { Job, Rig } from "./rig.ts";
import { sourceFiles, workedChat } from "./samples.ts";

/** Sets up an input of this size, and gives the milliseconds that the work on it takes. */
type Work = (rig: Rig, size: number) => Promise<number>;

const CHAT = "a.chat.md";
const lines = (count: number, word = "value"): string =>
  times(count, (index) => `export const ${word}${index} = compute("文本", ${index});\n`).join("");
const pieces = (text: string): string[] => text.match(/.{1,20}/gs) ?? [];

function timed(rig: Rig, folder: string, args: string[], printed: string): number {
  const startedAt = now();
  const output = rig.chatmd(folder, args);
  const ms = now() - startedAt;
  assert(
    output.includes(printed),
    `chatmd ${args.join(" ")} did not print "${printed}": ${output.slice(-300)}`,
  );
  return ms;
}

/** A whole run, whose last request must hold `sent`. */
async function run(rig: Rig, job: Job, sent: string): Promise<number> {
  const { exchanges, totalMs } = await rig.run("chatmd", job);
  assert(lastBody(exchanges).includes(sent), `"${sent}" is missing: ${lastBody(exchanges).slice(-500)}`);
  return totalMs;
}

const onChat =
  (args: string[], printed: (turns: number) => string): Work =>
  async (rig, turns) => {
    const folder = rig.workspace({ [CHAT]: workedChat(turns), "note.txt": "A note.\n" });
    return timed(rig, folder, args, printed(turns));
  };
const lastQuestion = (turns: number): string => `Question ${turns - 1}:`;

const reply =
  (text: (size: number) => string): Work =>
  async (rig, size) => {
    const job = { folder: rig.workspace(), script: [says(pieces(text(size)))] };
    const { stdout, totalMs } = await rig.run("chatmd", job);
    assert(stdout.trim() === text(size).trim(), "The reply was not printed whole.");
    return totalMs;
  };

/** After a command has changed every tenth line of these files. */
const afterChange =
  (files: (size: number) => Record<string, string>, args: string[], printed: string): Work =>
  async (rig, size) => {
    const folder = rig.workspace(files(size));
    const script = callsInTurn("run_command", [{ command: "sed -i 's/0 = /0 = 1 + /' src/*.js" }]);
    await rig.run("chatmd", { folder, script, flags: ["--preset", "autopilot"] });
    const chat = readdirSync(folder).find((name) => name.endsWith(".chat.md")) ?? "";
    const ms = timed(rig, folder, args.toSpliced(1, 0, chat), printed);
    const isChanged = readFileSync(join(folder, "src/file0.js"), "utf8").includes("1 + ");
    assert.equal(isChanged, args[0] !== "rewind");
    return ms;
  };
const manyFiles = (count: number): Record<string, string> => sourceFiles(count).files;

const WORK: [name: string, usualSize: number, work: Work][] = [
  ["turns of a chat: `show`", 1000, onChat(["show", CHAT], lastQuestion)],
  ["turns: `request`", 1000, onChat(["request", CHAT], lastQuestion)],
  ["turns: `check`", 1000, onChat(["check", CHAT, "--json"], () => "[")],
  ["turns: `export` as HTML", 1000, onChat(["export", CHAT, "--format", "html"], lastQuestion)],
  ["turns: `search`", 1000, onChat(["search", "文本"], () => CHAT)],
  ["turns: `branch`", 1000, onChat(["branch", CHAT, "--turn", "900"], () => ".chat.md")],
  ["turns: `replay`", 100, onChat(["replay", CHAT, "--json"], () => "note.txt")],
  ["lines of a reply", 5000, reply(lines)],
  ["characters of a reply with no line end", 200_000, reply((size) => "word ".repeat(size / 5))],
  [
    "lines of a streamed tool argument",
    5000,
    (rig, size) => {
      const input = JSON.stringify({ path: "new.js", content: lines(size) });
      return run(
        rig,
        { folder: rig.workspace(), script: [streamedCall("write_file", pieces(input)), DONE] },
        "Created",
      );
    },
  ],
  [
    "lines of an edited file",
    10_000,
    (rig, size) => {
      const script = callsInTurn("edit_file", [{ path: "a.js", old_text: "value7 ", new_text: "seven " }]);
      return run(rig, { folder: rig.workspace({ "a.js": lines(size) }), script }, "Edited");
    },
  ],
  [
    "calls in one reply",
    90,
    (rig, size) => {
      const { files, paths, lastLines } = sourceFiles(size);
      const script = [
        callsAtOnce(
          "read_file",
          paths.map((path) => ({ path })),
        ),
        DONE,
      ];
      return run(rig, { folder: rig.workspace(files), script }, lastLines.at(-1) ?? "");
    },
  ],
  [
    "steps that each write a file",
    50,
    (rig, size) => {
      const script = callsInTurn(
        "write_file",
        times(size, (index) => ({ path: `${index}.js`, content: "1\n" })),
      );
      return run(rig, { folder: rig.workspace(), script }, `Created ${size - 1}.js`);
    },
  ],
  [
    "lines of an attachment",
    30_000,
    (rig, size) => {
      const folder = rig.workspace({ "a.js": lines(size) });
      return run(rig, { folder, script: [DONE], flags: ["--attach", "a.js"] }, `value${size - 1} `);
    },
  ],
  [
    "attachments",
    30,
    (rig, size) => {
      const { files, paths, lastLines } = sourceFiles(size);
      const flags = paths.flatMap((path) => ["--attach", path]);
      return run(rig, { folder: rig.workspace(files), script: [DONE], flags }, lastLines.at(-1) ?? "");
    },
  ],
  [
    "tools of an MCP server",
    100,
    (rig, size) => {
      const settings = {
        "chatmd.apiConfigs": { bench: { type: "openai", base_url: rig.model.url, model_name: MODEL.id } },
        "chatmd.mcpServers": {
          many: { command: NODE, args: [join(import.meta.dirname, "many-tools.cjs"), `${size}`] },
        },
      };
      const config = rig.workspace({ "chatmd/config.json": JSON.stringify(settings) });
      const wrapper = ["env", `XDG_CONFIG_HOME=${config}`];
      return run(rig, { folder: rig.workspace(), script: [DONE], wrapper }, "many");
    },
  ],
  [
    "skills",
    100,
    (rig, size) => {
      const folder = rig.workspace();
      for (let index = 0; index < size; index++)
        writeFiles(folder, {
          [`.agents/skills/s${index}/SKILL.md`]: `---\nname: s${index}\ndescription: Task ${index}.\n---\nSteps.\n`,
        });
      return run(rig, { folder, script: [DONE] }, "s0");
    },
  ],
  [
    "roots: a command that writes",
    5,
    (rig, size) => {
      const roots = times(size, () => rig.workspace(manyFiles(50)));
      const flags = ["--preset", "autopilot", ...roots.flatMap((root) => ["--root", root])];
      const script = callsInTurn("run_command", [{ command: "touch new && echo $((6 * 7))" }]);
      return run(rig, { folder: roots[0] ?? "", script, flags }, "42");
    },
  ],
  [
    "files: `list_files` with a glob",
    2000,
    (rig, size) => {
      const script = callsInTurn("list_files", [{ glob: "**/file1999.js" }]);
      return run(rig, { folder: rig.workspace(manyFiles(size)), script }, "src/file1999.js");
    },
  ],
  ["changed files: `changes --diff`", 200, afterChange(manyFiles, ["changes", "--diff"], "1 + compute")],
  ["changed files: `rewind`", 200, afterChange(manyFiles, ["rewind", "--turn", "1", "--yes"], "")],
  [
    "lines of a changed file: `changes --diff`",
    2000,
    afterChange((size) => ({ "src/file0.js": lines(size) }), ["changes", "--diff"], "1 + compute"),
  ],
];

/** The floor is ChatMD itself, on the usual size. */
export const growth: Case = async (rig) => {
  const rows: Row[] = [];
  for (const [name, usual, work] of WORK) {
    const medians = await interleave(CHATMD_AND_FLOOR, 3, (side) =>
      work(rig, side === "floor" ? usual : 10 * usual),
    );
    const label = `${(10 * usual).toLocaleString("en")} ${name}, ms`;
    rows.push({ name: label, figures: medians(Number), target: within(10, "floor") });
  }
  return rows;
};
