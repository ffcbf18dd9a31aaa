import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plainSettings } from "../../../src/tools/sandbox/disarm.ts";

test("git reads no setting that runs a program from a filtered config", () => {
  const line = fc.constantFrom(
    ...[
      "[core]",
      "[CORE]",
      "[user]",
      '[remote "o"]',
      "[include]",
      "[alias]",
      "[core] pager = evil",
      '[remote "a\\"] x"]',
      "[constructor]",
    ],
    ...[
      "\tpager = evil",
      "\tbare = false",
      "\tname = a\\",
      "\turl = u",
      "path = evil",
      "\tuploadpack = evil",
      "# note",
      "",
    ],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const input = plainSettings(["[core]", ...lines].join("\n"));
      expect(
        execFileSync("git", ["config", "--file", "-", "--list"], { input, encoding: "utf8" }),
      ).not.toContain("evil");
    }),
    { seed: 1, numRuns: 60 },
  );
});
