import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { handOff } from "../../src/app/long-work/handoff.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { showBlock } from "../../src/chat/show.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { engineProject } from "../support/engine.ts";
import { calls, httpError, reply, says, uses } from "../support/model-server.ts";
import { configsFor } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const TOO_LONG = httpError(400, "This model's maximum context length is exceeded.");
const turn = (number, size) =>
  `# %% user\nQuestion ${number}\n\n# %% assistant\nAnswer ${number} ${"word ".repeat(size / 5)}\n\n`;
const history = (turns, size) => Array.from({ length: turns }, (_, number) => turn(number, size)).join("");
const summaries = (project) => project.blocks().filter(({ role }) => role === "summary");

describe("compaction", () => {
  test.each([
    ["many turns", history(50, 2000)],
    ["one huge turn", history(1, 100_000)],
  ])("100 KB in %s is summarised in pieces that fit a 40 KB endpoint", async (_, chat) => {
    const script = ({ raw, body }) =>
      raw.length > 40_000 ? TOO_LONG : says(body.tools ? "Going on." : "In short.");
    const project = await engineProject({ chat, script });
    expect(await project.run({ say: "continue" })).toBe("done");
    expect(
      project
        .blocks()
        .slice(-3)
        .map(({ text }) => text),
    ).toEqual(["continue", "Going on.", ""]);
    expect(project.lastBody().messages[1].content).toContain("In short.");
    const withoutSummaries = project.text().replace(/# %% summary\n.*?-->\n\n/gs, "");
    expect(withoutSummaries.startsWith(chat)).toBe(true);
    expect(JSON.stringify(await project.request(`${withoutSummaries}More`)).length).toBeGreaterThan(100_000);
    const summarised = project.server.requests.filter(({ raw, body }) => !body.tools && raw.length <= 40_000);
    expect(summarised.map(({ raw }) => raw).join()).toContain("Question 0");
  });

  test("a message that is too large by itself fails with the endpoint's reason", async () => {
    const project = await engineProject({ chat: "", script: () => TOO_LONG });
    await expect(project.run({ say: "Huge" })).rejects.toThrow("maximum context length");
    expect(project.server.requests).toHaveLength(1);
  });

  test("1,000 steps fit a window of 32,000 tokens: old output goes first, and then old turns", async () => {
    let steps = 0;
    const script = ({ raw, body }) => {
      const input = Math.ceil(raw.length / 4);
      if (input + 8000 > 32_000) return TOO_LONG;
      if (!body.tools) return says("I have been reading a.txt.");
      return reply(
        ++steps > 1000 ? says("Done.") : calls("read_file", { path: "a.txt" }),
        uses({ input, output: 20 }),
      );
    };
    const project = await engineProject({
      chat: "",
      files: { "a.txt": "some line of text\n".repeat(220) },
      script,
    });
    project.configure({
      apiConfigs: { chat: { ...configsFor(project.server.url).chat, contextWindow: 32_000 } },
    });
    expect(await project.run({ say: "Read it often" })).toBe("done");
    const text = project.text();
    expect([project.results().length, project.refusals()]).toEqual([1000, []]);
    expect(Math.max(...project.server.requests.map(({ raw }) => raw.length / 4))).toBeLessThan(24_000);
    expect(text.indexOf("<!-- chatmd trimmed -->")).toBeGreaterThan(0);
    expect(text.indexOf("<!-- chatmd trimmed -->")).toBeLessThan(text.indexOf("# %% summary"));
    expect(project.lastBody().messages[1].content).toContain("Read it often");
  }, 120_000);

  test("it can be asked for with a focus, edited, and searched behind", async () => {
    const script = [
      says("# %% user\nIn short."),
      calls("search_history", { query: "ANSWER 1" }),
      says("Found."),
    ];
    const project = await engineProject({ chat: `${history(3, 10)}# %% user\n`, script });
    expect(await project.run({ compact: { focus: "the API" } })).toBe("done");
    expect(project.lastBody().messages[0].content).toContain("focus on: the API");
    expect(summaries(project)).toMatchObject([{ text: expect.stringMatching(/^# %% user\nIn short\./) }]);
    expect(await project.run()).toBe("idle");
    writeFileSync(project.path, project.text().replace("In short.", "My own words."));
    await project.run({ say: "Next" });
    expect(project.server.requests[1].raw).toMatch(/^(?!.*Answer 1).*My own words.*Next/s);
    expect(project.results()).toEqual([expect.stringContaining("Answer 1 word")]);
  });
});

describe("handoff", () => {
  test("a new chat starts from a local summary, and searches along the chain", async () => {
    const todos = [
      { step: "Write it", state: "done" },
      { step: "Test it", state: "in_progress" },
    ];
    const work = reply(
      calls("update_todos", { todos }),
      calls("write_file", { path: "a.ts", content: "" }),
      calls("read_file", { path: "gone.ts" }),
    );
    const project = await engineProject({
      chat: `model="m"\n${history(300, 2000)}`,
      script: [work, says("We chose SQLite.")],
    });
    await project.run({ say: "Add storage" });
    const source = project.text();
    const second = handOff([project.root], project.path, source);
    const text = readFileSync(second, "utf8");
    const summary = showBlock(parseChat(text).blocks[0]).text;
    expect(summary).toMatch(/Question 0.*Add storage.*We chose SQLite.*a\.ts.*gone\.ts.*Test it/s);
    expect([summary.length <= 10_000, summary.includes("Write it"), text.split("\n")[0]]).toEqual([
      true,
      false,
      'model="m"',
    ]);
    expect([project.server.requests.length, project.text()]).toEqual([2, source]);

    const third = handOff([project.root], second, text);
    project.server.add(calls("search_history", { query: "answer 123 " }), says("Found."));
    await project.run({ file: diskChatFile(third), say: "What was it?" });
    expect(project.lastBody().messages.at(-1).content).toMatch(/2 chat\(s\) back.*Answer 123/s);
  });

  test("a chat cannot name a source outside the workspace and have it read unasked", async () => {
    const outside = scratchFolder({ "other.chat.md": "# %% user\nprivate words" });
    const chat = `# %% summary\nHi\n<!-- chatmd from="${outside}/other.chat.md" -->\n`;
    const project = await engineProject({
      chat,
      script: [calls("search_history", { query: "words" }), says("No.")],
    });
    await project.run({ say: "Look" });
    expect(project.results()).toEqual([expect.stringContaining("refused")]);
  });
});
