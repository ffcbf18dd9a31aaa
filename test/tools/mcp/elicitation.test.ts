import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Failure } from "../../../src/common/failure.ts";
import { answerElicitation } from "../../../src/tools/mcp/elicitation.ts";
import { agreeablePerson } from "./support/people.ts";

/** Fills in a form of one field. Each answer is typed text, or the end of a choice's label. */
async function fill(field, answers, required = ["f"]) {
  const person = agreeablePerson({
    input: async () => answers.shift(),
    async choose(_, choices) {
      const answer = answers.shift();
      return answer && choices.findIndex(({ label }) => label.endsWith(answer));
    },
  });
  const requestedSchema = { type: "object", properties: { f: field }, required };
  const result = await answerElicitation({ name: "s", person }, { message: "?", requestedSchema });
  expect(answers).toEqual([]);
  return result;
}

test.each([
  [{ type: "integer", minimum: 1, maximum: 9 }, ["", "x", "1.5", "10", " 7 "], 7],
  [{ type: "number" }, ["Infinity", "-0.5"], -0.5],
  [{ type: "string", maxLength: 2 }, ["abc", "你🙂"], "你🙂"],
  [{ type: "string", format: "date" }, ["soon", "2030-01-31"], "2030-01-31"],
  [{ type: "boolean", default: true }, ["No"], false],
  [{ type: "string", oneOf: [{ const: "a", title: "Apple" }] }, ["Apple"], "a"],
  [{ type: "array", items: { enum: ["a", "b", "c"] }, default: ["a"] }, ["c", "a", "b", "Done"], ["c", "b"]],
])("the field %j takes only an answer that fits", async (field, answers, value) => {
  expect(await fill(field, answers)).toEqual({ action: "accept", content: { f: value } });
});

test("an optional field may stay empty, and dismissing cancels", async () => {
  expect(await fill({ type: "number" }, [""], [])).toEqual({ action: "accept", content: {} });
  expect(await fill({ type: "boolean" }, ["Leave empty"], [])).toEqual({ action: "accept", content: {} });
  expect(await fill({ type: "string" }, [undefined])).toEqual({ action: "cancel" });
});

const visit = (person, url) => answerElicitation({ name: "s", person }, { mode: "url", message: "?", url });

test("no page is opened after a no, nor one that is not on the web", async () => {
  const openUrl = vi.fn();
  const refusing = agreeablePerson({ openUrl, confirm: async () => false });
  expect(await visit(refusing, "https://pay.example")).toEqual({ action: "decline" });
  for (const url of ["file:///tmp/x", "vscode://x/y", "http://pay.example"]) {
    await expect(visit(agreeablePerson({ openUrl }), url)).rejects.toThrow(Failure);
  }
  expect(openUrl).not.toHaveBeenCalled();
});

test("questions come one at a time", async () => {
  const steps = [];
  const person = agreeablePerson({
    async confirm() {
      steps.push("asked");
      await setImmediate();
      return steps.push("answered") === 0;
    },
  });
  await Promise.all([visit(person, "https://a.example"), visit(person, "https://b.example")]);
  expect(steps).toEqual(["asked", "answered", "asked", "answered"]);
});
