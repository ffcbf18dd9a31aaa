import { expect, test } from "vitest";
import { encodeBody } from "../../src/providers/body.ts";

test("a history that grows step by step is encoded whole, in few pieces, and each message at most twice", () => {
  let encoded = 0;
  const items = (message) => {
    encoded++;
    return [message];
  };
  const draft = { encodingKey: "plain", settings: { model: "m" }, historyKey: "messages", items };
  const messages = [];
  let pieces = [];
  for (let step = 0; step < 350; step++) {
    messages.push({ role: "user", parts: [step] }, { role: "assistant", parts: [] }, { role: "results" });
    pieces = encodeBody(draft, messages);
    expect(JSON.parse(Buffer.concat(pieces).toString())).toEqual({ model: "m", messages });
  }
  expect(pieces.length).toBeLessThan(100);
  expect(encoded).toBeLessThan(2.1 * messages.length);
});
