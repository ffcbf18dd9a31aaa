import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit } from "../../src/chat/edit.ts";
import { Failure } from "../../src/common/failure.ts";
import { editSeed, randomEdit, SEEDED } from "../chat/arbitraries.ts";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says, thinks } from "../support/model-server.ts";
import { checkAnthropic, checkChat, checkResponses } from "../support/model-server-rules.ts";
import { ASKED, READ_A } from "./support.ts";

const CHECKS = { anthropic: checkAnthropic, responses: checkResponses, deepseek: checkChat, text: checkChat };

test("whatever a person does to a chat, its request is valid for every protocol", async () => {
  const project = await engineProject({ chat: "", files: { "a.txt": "alpha", "b.txt": "beta" } });
  const read = calls("read_file", { path: "a.txt" });
  for (const profile of ["anthropic", "responses", "deepseek"]) {
    project.server.add(
      reply(thinks("First"), says("Looking."), read, read),
      reply(thinks("Second"), read),
      says("Alpha."),
    );
    await project.run({ say: "Read", profile });
  }
  const { headers } = project.server.requests[0];
  const lines = project.text().split(/(?<=\n)/);
  const lineEdit = fc.tuple(fc.nat(lines.length), fc.nat(12), fc.nat(lines.length), fc.nat(6));
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(lineEdit), fc.array(editSeed, { maxLength: 3 }), async (moves, typing) => {
      const moved = moves.reduce(
        (all, [at, cut, from, copied]) => all.toSpliced(at, cut, ...lines.slice(from, from + copied)),
        lines,
      );
      const text = typing.reduce((all, seed) => applyEdit(all, randomEdit(all, seed)), moved.join(""));
      for (const [profile, check] of Object.entries(CHECKS)) {
        // A malformed preamble or a missing file is refused with a message, and sends nothing.
        const body = await project.request(text, { profile }).catch((error) => {
          if (!(error instanceof Failure)) throw error;
        });
        if (!body) continue;
        check(body, headers, { plays: "deepseek" });
        checked++;
      }
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 5 },
  );
  expect(checked).toBeGreaterThan(600);
});

test("a result that a person has emptied still says something to the model", async () => {
  const chat = `${ASKED}${READ_A}\n\n# %% tool_execute\n<tool_result>\n \n</tool_result>\n`;
  const { messages } = await (await engineProject({ chat })).request();
  expect(messages.at(-1)).toMatchObject({ role: "tool", content: "(no output)" });
});
