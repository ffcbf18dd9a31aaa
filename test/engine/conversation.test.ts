import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { thinkingMap } from "../../src/storage/thinking-map.ts";
import { engineProject } from "../support/engine.ts";
import { calls, cut, reply, says, thinks, uses } from "../support/model-server.ts";
import { npmServer, PROTOCOLS } from "../support/project.ts";
import { ASKED, READ_A } from "./support.ts";

describe.each(PROTOCOLS)("over %s", (selectedConfig) => {
  const settings = { selectedConfig };

  test("a question is answered in the file, with its usage", async () => {
    const script = [reply(says("Po", "ng"), uses({ input: 120, cached: 100, output: 7 }))];
    const project = await engineProject({ chat: "# %% user\nPing", script, settings });
    expect(await project.run()).toBe("done");
    const { model } = project.lastBody();
    expect(project.text()).toBe(
      `${ASKED}Pong\n<!-- chatmd model=${model} in=120 cached=100 out=7 -->\n\n# %% user\n`,
    );
    expect(await project.run()).toBe("idle");
  });

  test("thinking, two calls to a real MCP server, and the answer", async () => {
    const project = await engineProject({
      chat: ASKED,
      settings: { ...settings, mcpServers: { all: npmServer("everything") } },
      script: [
        reply(
          thinks("I need ", "both.\n"),
          says("\n", "\nAsking."),
          calls("all__echo", { message: "5" }),
          calls("all__get-tiny-image"),
        ),
        says("Done."),
      ],
    });
    expect(await project.run()).toBe("done");
    expect(project.blocks()).toMatchObject([
      { role: "user" },
      {
        thinking: "I need both.\n",
        text: "Asking.",
        calls: [{ name: "all.echo", arguments: { message: "5" } }, { name: "all.get-tiny-image" }],
      },
      { role: "tool_execute", text: "Echo: 5" },
      {
        role: "tool_execute",
        text: expect.stringMatching(/!\[all.get-tiny-image image 1\]\(cmdassets\/tool-result-.*\.png\)/),
      },
      { role: "assistant", text: "Done." },
      { role: "user", text: "" },
    ]);
    const { raw } = project.server.requests[1];
    expect(raw).toContain("iVBORw0KGgo");
    expect(raw).toContain("I need both.");
    expect(project.refusals()).toEqual([]);
  });

  test("a stream that breaks goes on in place, with nothing doubled", async () => {
    const script = [
      reply(says("The capital of France is "), cut()),
      says("The capital ", "of France is Paris."),
    ];
    const project = await engineProject({ chat: ASKED, script, settings });
    await project.run();
    expect(project.bare()).toBe(`${ASKED}The capital of France is Paris.\n\n# %% user\n`);
    expect(project.streamed()).toBe("The capital of France is Paris.");
    expect(project.refusals()).toEqual([]);
  });

  test("arguments that are not JSON run nothing, and later requests are accepted", async () => {
    const script = [calls("run_command", '{"command":"touch made'), says("Sorry."), says("Yes.")];
    const project = await engineProject({ chat: ASKED, script, settings: { ...settings, preset: "full" } });
    await project.run();
    await project.run({ say: "Still there?" });
    expect(project.results()).toEqual([expect.stringContaining("not a valid JSON object")]);
    expect(() => project.read("made")).toThrow("ENOENT");
    expect([project.server.requests.length, project.refusals()]).toEqual([3, []]);
  });

  test("each of 50 requests extends the one before, byte for byte", async () => {
    const step = (number) =>
      reply(thinks(`Step ${number}`), says("Reading."), calls("read_file", { path: "a.txt" }));
    const script = [...Array.from({ length: 49 }, (_, number) => step(number)), says("Done.")];
    const project = await engineProject({
      chat: ASKED,
      files: { "a.txt": "line\n".repeat(40) },
      script,
      settings,
    });
    await project.run();
    const bodies = project.server.requests.map(({ raw }) => raw.replace(/,"cache_control":\{[^}]*\}/g, ""));
    expect(bodies).toHaveLength(50);
    for (const [index, body] of bodies.slice(1).entries())
      expect(body.startsWith(bodies[index].slice(0, -"]}".length))).toBe(true);
    const beforeLastReply = project.text().slice(0, project.text().lastIndexOf("Done."));
    expect(await project.request(beforeLastReply)).toEqual(project.lastBody());
  });
});

test("one chat moves through every protocol, with thinking, calls and hand edits", async () => {
  const project = await engineProject({
    chat: "",
    files: { "a.txt": "alpha" },
    server: { plays: "deepseek" },
  });
  for (const profile of [
    "anthropic",
    "responses",
    "deepseek",
    "text",
    "anthropic",
    "responses",
    "deepseek",
  ]) {
    const call = profile === "text" ? says(READ_A) : calls("read_file", { path: "a.txt" });
    project.server.add(
      reply(thinks(`Fresh thought of ${profile}`), says("Looking.\n"), call),
      reply(thinks("Fine"), says("Alpha.")),
    );
    expect(await project.run({ say: `Now ${profile}`, profile })).toBe("done");
    writeFileSync(
      project.path,
      project.text().replace("Fresh thought", "Edited thought").replace("Alpha.", "Beta."),
    );
  }
  expect(project.refusals()).toEqual([]);
  expect(project.results()).toHaveLength(7);
});

test("reasoning goes back with its turn after the chat is reopened, and only to its own model", async () => {
  const script = [reply(thinks("Secret plan"), calls("read_file", { path: "a.txt" })), says("Done.")];
  const project = await engineProject({ chat: ASKED, files: { "a.txt": "" }, script });
  await project.run();
  const next = `${project.text()}More`;
  expect((await project.request(next)).messages[2].reasoning_content).toBe("Secret plan");
  expect(JSON.stringify(await project.request(`model="other"\n${next}`))).not.toContain("Secret plan");
});

test("a signature is stored under the key that chat.md gives it", async () => {
  const chat = `${ASKED}## %% thinking\nHm\nclaude-sonnet-4-5::95fd3501\n## %% text\nHi\n\n# %% user\nMore`;
  const entry = {
    model: "claude-sonnet-4-5",
    kind: "anthropic_signature",
    signature: "c2ln",
    createdAt: "2026-01-01",
  };
  const files = {
    "cmdassets/thinking_map.json": JSON.stringify({ version: 1, entries: { "95fd3501": entry } }),
  };
  const project = await engineProject({ chat, files, settings: { selectedConfig: "anthropic" } });
  expect((await project.request()).messages[1].content[0]).toEqual({
    type: "thinking",
    thinking: "Hm",
    signature: "c2ln",
  });
  const { createdAt: _, ...hashed } = entry;
  expect(thinkingMap(`${project.root}/other`).add(hashed)).toBe("95fd3501");
});

describe("files as people save them", () => {
  const clean = `# %% system\nBe brief.\n\n# %% user\nTwo\nlines 你好\n\n# %% assistant\nLook:\n${READ_A}\n\n# %% tool_execute\n<tool_result>\na\nb\n</tool_result>\n\n# %% user\nAnd?\n`;
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const asIs = (bytes) => bytes.toString();

  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n"), asIs],
    ["a byte order mark", `\ufeff${clean}`, asIs],
    ["UTF-16 LE", utf16(clean.replaceAll("\n", "\r\n")), (bytes) => bytes.toString("utf16le")],
    ["UTF-16 BE", utf16(clean).swap16(), (bytes) => bytes.swap16().toString("utf16le")],
    ["no final newline", clean.trimEnd(), asIs],
    ["capital markers", clean.replace(/%% \w+/g, (marker) => marker.toUpperCase()), asIs],
    ["trailing spaces", clean.replaceAll("\n", " \t\n"), asIs],
    ["a title", `# My chat\n\n${clean}`, asIs],
    ["front matter", `---\ntitle: My chat\ntags: [a]\n---\n${clean}`, asIs],
  ])("%s", async (_, chat, decode) => {
    const project = await engineProject({ chat, script: [says("Fine,\n你好")] });
    await project.run();
    expect(project.lastBody()).toEqual(await project.request(clean));
    expect(project.lastBody().messages[0].content).toMatch(/\n\nBe brief\.$/);
    const [before, after] = [Buffer.from(chat), readFileSync(project.path)];
    expect(after.subarray(0, before.length)).toEqual(before);
    const text = decode(after);
    expect(text).toContain(text.includes("\r") ? "Fine,\r\n你好\r\n" : "Fine,\n你好\n");
    expect(text.includes("\r") && /[^\r]\n/.test(text)).toBe(false);
  });

  test("text with no marker is a user turn", async () => {
    const project = await engineProject({ chat: "maxTokens=99\nPing", script: [says("Pong")] });
    await project.run();
    expect(project.bare()).toBe(`maxTokens=99\n${ASKED}Pong\n\n# %% user\n`);
    expect(project.lastBody().messages.at(-1)).toEqual({ role: "user", content: "Ping" });
  });

  test.each([
    ["another encoding", Buffer.from([0x23, 0x20, 0xc4, 0xe3, 0xba, 0xc3]), /not UTF-8 or UTF-16/],
    ["more than 50 MB", Buffer.alloc(51 * 2 ** 20, "a"), /larger than 50 MB/],
  ])("%s is refused, and nothing changes", async (_, chat, message) => {
    const project = await engineProject({ chat });
    await expect(project.run({ say: "Hi" })).rejects.toThrow(message);
    expect(readFileSync(project.path).equals(chat)).toBe(true);
  });
});
