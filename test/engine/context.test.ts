import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { titleOf } from "../../src/app/history/facts.ts";
import { handOff } from "../../src/app/long-work/handoff.ts";
import { formatCall } from "../../src/chat/calls.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { showBlock } from "../../src/chat/show.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { engineProject } from "../support/engine.ts";
import {
  calls,
  cut,
  finishes,
  hangs,
  httpError,
  pause,
  reply,
  responds,
  says,
  thinks,
  uses,
} from "../support/model-server.ts";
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

  test.each([
    ["fails", () => httpError(400, "No."), "interrupted"],
    ["is cancelled", (project) => reply(pause(project.cancel), hangs()), "cancelled"],
  ])("a summary that %s midway records what it has cost, and hides nothing", async (_, end, stop) => {
    const chat = `${history(20, 2000)}# %% user\n`;
    const apiConfigs = (url) => ({ chat: { ...configsFor(url).chat, contextWindow: 8000 } });
    const script = [reply(says("So far."), uses({ input: 700, output: 9 })), () => end(project)];
    const project = await engineProject({ chat, script });
    project.configure({ apiConfigs: apiConfigs(project.server.url) });
    await project.run({ compact: {} }).catch(() => {});
    const note = `# %% summary\n<!-- chatmd model=local-model in=700 out=9 stop=${stop} -->\n\n`;
    expect([project.text().includes(note), project.text().replace(note, "")]).toEqual([true, chat]);
    expect(await project.request(`${project.text()}More`)).toEqual(await project.request(`${chat}More`));
  });

  test.each([undefined, 32_000])(
    "the history is not summarised for a message that no summary makes room for (window: %s)",
    async (contextWindow) => {
      const script = ({ raw }) => (raw.length > 120_000 ? TOO_LONG : says("In short."));
      const files = { "big.log": "error\n".repeat(200_000) };
      const chat = `${history(8, 8000)}# %% user\nSee [it](big.log)\n`;
      const project = await engineProject({ chat, files, script });
      project.configure({ apiConfigs: { chat: { ...configsFor(project.server.url).chat, contextWindow } } });
      await expect(project.run()).rejects.toThrow(/maximum context length.*by itself/);
      expect(project.text()).toBe(chat);
      await expect(project.run({ say: "Well?" })).rejects.toThrow(/"See \[it\]\(big.log\)".*by itself/);
      expect([project.server.requests.length, summaries(project)]).toEqual([2, []]);
    },
  );

  test("a message that has had no reply is never summarised, though another follows it", async () => {
    const script = ({ raw }) => (raw.length > 120_000 ? TOO_LONG : says("In short."));
    const files = { "a.log": `${"error ".repeat(10_000)}NEEDLE` };
    const chat = `${history(10, 8000)}# %% user\nSee [it](a.log)\n`;
    const project = await engineProject({ chat, files, script });
    expect(await project.run({ say: "Well?" })).toBe("done");
    expect([summaries(project).length, project.server.requests.at(-1).raw.includes("NEEDLE")]).toEqual([
      1,
      true,
    ]);
  });

  describe("behind a proxy that takes 1 MB", () => {
    const TOO_LARGE = responds(413, "<html><head><title>413 Request Entity Too Large</title></head></html>");
    const behindProxy =
      (...steps) =>
      ({ raw }) =>
        raw.length > 1e6 ? TOO_LARGE : (steps.shift() ?? says("Seen."));
    const png = (size) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(size)]);
    const imagesSent = (project) => project.server.requests.map(({ raw }) => raw.split("base64,").length - 1);

    test("a large image is left out with a warning, once a run, and nothing is summarised", async () => {
      const chat = `${history(8, 3000)}# %% user\n![](big.png)\n\n# %% user\nOr ![](small.png)\n`;
      const files = { "big.png": png(1e6), "small.png": png(1000) };
      const project = await engineProject({ chat, files, script: behindProxy(calls("list_files")) });
      expect(await project.run()).toBe("done");
      expect([imagesSent(project), summaries(project)]).toEqual([[2, 1, 1], []]);
      expect(project.warnings()).toEqual([expect.stringMatching(/HTTP 413.*does not see 1 of.*proxy/)]);
    });

    test.each(["chat", "text"])(
      "an image of the message in hand fails the run, and a new message goes on without it: %s",
      async (selectedConfig) => {
        const files = { "big.png": png(1e6), "small.png": png(1000) };
        const chat = `# %% user\n![](small.png)\n\n${history(8, 3000)}# %% user\nWhat is ![](big.png)?\n`;
        const settings = { selectedConfig };
        const project = await engineProject({ chat, files, settings, script: behindProxy() });
        await expect(project.run()).rejects.toThrow(/HTTP 413.*images or PDFs of your message.*smaller/);
        expect(project.text()).toBe(chat);
        expect(await project.run({ say: "Take this", attach: [`${project.root}/small.png`] })).toBe("done");
        expect([imagesSent(project).at(-1), summaries(project)]).toEqual([1, []]);
      },
    );

    test.each(["chat", "text"])("a tool's later image goes before the message's own: %s", async (config) => {
      const files = { "mine.png": png(500_000), "shot.png": png(300_001) };
      const call = { name: "read_file", arguments: { path: "shot.png" } };
      const step = config === "text" ? says(formatCall(call)) : calls(call.name, call.arguments);
      const settings = { selectedConfig: config };
      const project = await engineProject({ chat: "", files, settings, script: behindProxy(step) });
      expect(await project.run({ say: "Compare", attach: [`${project.root}/mine.png`] })).toBe("done");
      expect(imagesSent(project)).toEqual([1, 2, 1]);
      expect(project.server.requests.at(-1).raw.includes(files["mine.png"].toString("base64"))).toBe(true);
    });

    test("of screenshots that add up, the latest is still sent", async () => {
      const files = { "1.png": png(300_000), "2.png": png(300_001), "3.png": png(300_002) };
      const reads = Object.keys(files).map((path) => calls("read_file", { path }));
      const project = await engineProject({ chat: history(8, 3000), files, script: behindProxy(...reads) });
      await project.run({ say: "Look" });
      expect([imagesSent(project), summaries(project)]).toEqual([[0, 1, 2, 3, 1], []]);
      expect(project.server.requests.at(-1).raw).toContain(files["3.png"].toString("base64"));
    });

    test("long text is summarised and keeps its image, and one long message names the limit", async () => {
      const chat = `${history(11, 100_000)}# %% user\n![](small.png)\n`;
      const project = await engineProject({ chat, files: { "small.png": png(1000) }, script: behindProxy() });
      await project.run();
      expect([imagesSent(project).at(-1), summaries(project).length, project.warnings()]).toEqual([1, 1, []]);
      await expect(project.run({ say: "word ".repeat(300_000) })).rejects.toThrow(/HTTP 413.*proxy/);
    });
  });

  test("each message whose image a text-only model does not get is warned of", async () => {
    const files = { "a.png": Buffer.from("89504e470d0a1a0a00", "hex") };
    const script = [
      httpError(400, "unknown variant `image_url`"),
      says("A"),
      calls("list_files"),
      says("B"),
      says("C"),
    ];
    const project = await engineProject({ chat: "", files, script });
    for (const say of ["One", "Two"]) await project.run({ say, attach: [`${project.root}/a.png`] });
    await project.run({ say: "Three" });
    expect(project.warnings()).toEqual(Array(2).fill(expect.stringContaining("takes no images")));
  });

  test("a message that is too large by itself fails with the endpoint's reason", async () => {
    const project = await engineProject({ chat: "", script: () => TOO_LONG });
    await expect(project.run({ say: "Huge" })).rejects.toThrow("maximum context length");
    expect(project.server.requests).toHaveLength(1);
  });

  test("a message that is a little too large is named too, under a new one", async () => {
    const chat = `# %% user\nMy log: ${"word ".repeat(4000)}\n`;
    const project = await engineProject({ chat, script: () => TOO_LONG });
    await expect(project.run({ say: "Well?" })).rejects.toThrow(/"My log: .*does not replace it/);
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

  /** Plays `steps` for a model with this window. Every summary is just "In short." */
  async function smallWindow(contextWindow, steps, options) {
    const script = ({ body }) => (body.tools ? (steps.shift() ?? says("Done.")) : says("In short."));
    const project = await engineProject({ chat: "", script, ...options });
    project.configure({ apiConfigs: { chat: { ...configsFor(project.server.url).chat, contextWindow } } });
    return project;
  }
  const talks = (count, size) =>
    Array(count).fill(reply(says("word ".repeat(size / 5)), calls("read_file", { path: "a.txt" })));

  test("the task, what was added to it and its skills outlast any number of summaries", async () => {
    const files = {
      "a.txt": "a",
      ".agents/skills/one/SKILL.md": "About one\n\nRULE ONE",
      ".agents/skills/two/SKILL.md": "About two\n\nRULE TWO",
    };
    const steer = (text) => pause(() => project.queue({ kind: "add", text, lane: "steer" }));
    const steps = [
      calls("load_skill", { name: "two" }),
      ...talks(24, 6000).map((step, index) => reply(steer(`Mind ${index}.`), step)),
    ];
    const project = await smallWindow(32_000, steps, { files });
    await project.run({ say: "/one Port it", attach: [`${project.root}/a.txt`] });
    expect(summaries(project).length).toBeGreaterThan(1);
    for (const { text } of summaries(project))
      expect(text).toMatch(/Port it.*a\.txt.*Mind 0\..*no longer attached.*RULE ONE.*RULE TWO/s);
  });

  test("a window that prompt and tools nearly fill is not summarised at every step", async () => {
    const files = { "a.txt": "a", "AGENTS.md": "word ".repeat(3000) };
    const project = await smallWindow(9000, talks(10, 50), { files });
    await project.run({ say: "Go" });
    expect([project.results().length, summaries(project)]).toEqual([10, []]);
  });

  test("results too large for the model are summarised whole, and it is told to ask for less", async () => {
    const filler = `${"word ".repeat(20)}\n`.repeat(200);
    const files = { "a.txt": `${filler}NEEDLE\n${filler}` };
    const project = await smallWindow(16_000, [calls("read_file", { path: "a.txt" })], { files });
    await project.run({ say: "Go" });
    expect(
      project.server.requests.filter(({ body, raw }) => !body.tools && raw.includes("NEEDLE")),
    ).toHaveLength(1);
    expect(project.lastBody().messages[1].content).toContain("ask for less");
  });

  test.each([{ steps: 2 }, { tokens: 2000 }])(
    "%j ends a summary between its pieces, and the next run goes on from there",
    async (limits) => {
      const script = ({ body }) =>
        reply(says(body.tools ? "Done." : "In short."), uses({ input: 1000, output: 10 }));
      const project = await engineProject({ chat: history(60, 2000), script });
      project.configure({
        apiConfigs: { chat: { ...configsFor(project.server.url).chat, contextWindow: 12_000 } },
      });
      expect(await project.run({ say: "Go on", limits })).toBe("paused");
      expect([project.server.requests.length, summaries(project).length]).toEqual([2, 1]);
      expect(await project.run()).toBe("done");
      const sent = project.server.requests.map(({ raw }) => raw).join();
      for (let number = 0; number < 60; number++) expect(sent).toContain(`Answer ${number} `);
      expect(sent.match(/Answer 0 /g)).toHaveLength(1);
    },
  );

  test("a summary whose stream breaks is asked for again", async () => {
    const script = [reply(says("In sh"), cut()), says("In short.")];
    const project = await engineProject({ chat: `${history(3, 10)}# %% user\n`, script });
    await project.run({ compact: {} });
    expect(summaries(project)).toMatchObject([{ text: expect.stringMatching(/^In short\./) }]);
  });

  test("a summary that thinking has left no room for is asked for with a higher cap", async () => {
    const script = [reply(thinks("Hm"), says("Goal: th"), finishes("length")), says("In short.")];
    const project = await engineProject({ chat: `${history(3, 10)}# %% user\n`, script });
    await project.run({ compact: {} });
    expect(summaries(project)).toMatchObject([{ text: expect.stringMatching(/^In short\./) }]);
    const caps = project.server.requests.map(({ body }) => body.max_completion_tokens);
    expect(caps).toEqual([6000, 12_000]);
  });

  test.each([
    ["refusal", /declined/],
    ["length", /token limit/],
  ])("a few words that end in %s never take the place of the turns", async (finish, problem) => {
    const chat = `${history(3, 10)}# %% user\n`;
    const project = await engineProject({ chat, script: () => reply(says("I can"), finishes(finish)) });
    await expect(project.run({ compact: {} })).rejects.toThrow(problem);
    expect(await project.request(`${project.text()}More`)).toEqual(await project.request(`${chat}More`));
  });

  test("a summary that the window has left no room for is asked for from a smaller piece", async () => {
    const script = ({ raw }) =>
      raw.length > 8000 ? reply(says("Goal"), finishes("length")) : says("In short.");
    const project = await engineProject({ chat: `${history(10, 2000)}# %% user\n`, script });
    project.configure({
      apiConfigs: { chat: { ...configsFor(project.server.url).chat, contextWindow: 8000 } },
    });
    await project.run({ compact: {} });
    expect(summaries(project)).toMatchObject([{ text: expect.stringMatching(/^In short\./) }]);
  });

  test("a summary that runs on to the cap is kept", async () => {
    const script = [reply(says("In short. ".repeat(2000)), finishes("length"))];
    const project = await engineProject({ chat: `${history(3, 10)}# %% user\n`, script });
    expect(await project.run({ compact: {} })).toBe("done");
  });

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

  test.each([
    ["", "Continued: Question 0"],
    ["title='The \"login\" bug #4'\n\n", 'Continued: The "login" bug #4'],
  ])("a chat with the preamble %j gives its name to those that follow it", async (head, title) => {
    const project = await engineProject({ chat: head + history(1, 10), script: [says("Going on.")] });
    const titleAt = (path) => titleOf(parseChat(readFileSync(path, "utf8")));
    const second = handOff([project.root], project.path, project.text());
    expect(titleAt(second)).toBe(title);
    await project.run({ file: diskChatFile(second), say: "go on" });
    const third = handOff([project.root], second, readFileSync(second, "utf8"));
    expect([second, third].map(titleAt)).toEqual([title, title]);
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
