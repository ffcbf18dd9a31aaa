import { join } from "node:path";
import { expect, test } from "vitest";
import { listMentions, matchMentions } from "../../src/app/transcript/mentions.ts";
import { scratchFolder } from "../support/scratch.ts";

test("files of one name in two roots are both offered, and ignored ones are not", async () => {
  const folder = scratchFolder({
    "web/index.ts": "",
    "web/.gitignore": "out\n",
    "web/out/index.js": "",
    "api/index.ts": "",
    "api/my index/a.ts": "",
  });
  const all = await listMentions([join(folder, "api"), join(folder, "web")]);
  expect(matchMentions(all, "Index", 3)).toEqual([
    { shown: "api/index.ts", path: join(folder, "api/index.ts") },
    { shown: "web/index.ts", path: join(folder, "web/index.ts") },
    { shown: "api/my index/" },
  ]);
  expect(matchMentions(all, "wbidx", 9).map(({ shown }) => shown)).toEqual(["web/index.ts"]);
});

test.each([
  [
    ["**/gen", "*.log"],
    ["a.ts", "src/b.log"],
  ],
  [
    ["gen/", "./src/*.{log,ts}"],
    ["a.log", "a.ts", "src/gen/b.ts"],
  ],
  [["{unclosed"], ["a.log", "a.ts", "gen/a.ts", "src/b.log", "src/gen/b.ts"]],
])("with %j excluded, %j are offered", async (globs, offered) => {
  const root = scratchFolder({
    "a.ts": "",
    "a.log": "",
    "gen/a.ts": "",
    "src/b.log": "",
    "src/gen/b.ts": "",
  });
  const all = await listMentions([root], () => globs);
  expect(all.flatMap(({ path, shown }) => (path ? shown : [])).sort()).toEqual(offered);
});
