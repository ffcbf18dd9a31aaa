import { describe, expect, test } from "vitest";
import { cacheLoss } from "../../src/app/lint/cache-loss.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { parseChat, reparse } from "../../src/chat/parse.ts";

describe("the cost of an edit to the provider's cache", () => {
  const reply = (text, tokens) => `# %% assistant\n${text}\n<!-- chatmd in=${tokens} -->\n`;
  const text = `title=A\n# %% system\nRule\n# %% user\nOne\n${reply("First", 100)}# %% user\nTwo\n${reply("Second", 500)}# %% user\nThree\n${reply("Third", 900)}# %% user\n`;
  function lossOf(old, insert, whole = text) {
    const sent = parseChat(whole);
    const edit = { from: whole.lastIndexOf(old), to: whole.lastIndexOf(old) + old.length, insert };
    const loss = cacheLoss(sent, reparse(sent, edit));
    return (
      loss && [
        applyEdit(whole, edit).slice(loss.from).split("\n", 2).join(" "),
        loss.message.match(/\d+/)?.[0],
      ]
    );
  }

  test("it starts at the first block that says something else", () => {
    expect(lossOf("Two", "Too")).toEqual(["# %% user Too", "800"]);
    expect(lossOf("Second", "2nd")).toEqual(["# %% assistant 2nd", "400"]);
    expect(lossOf("Two", "")).toEqual(["# %% assistant Second", "800"]);
    expect(lossOf("Rule", "Law")).toEqual(["# %% system Law", "900"]);
    expect(lossOf("title=A", "mode=plan")).toEqual(["mode=plan # %% system", "900"]);
  });

  test("what was never sent is free", () => {
    const free = [
      ["title=A", "title=B"],
      ["Two", "Two  \n"],
      ["in=500", "in=500 branch=b"],
      ["Third", "3rd"],
      ["user\n", "user\nFour"],
    ];
    for (const [old, insert] of free) expect(lossOf(old, insert)).toBeUndefined();
    expect(lossOf("One", "1", text.replace("# %% user\nThree", "# %% summary\nS\n$&"))).toBeUndefined();
  });
});
