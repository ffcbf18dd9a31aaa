import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import english from "../../../package.nls.json" with { type: "json" };
import chinese from "../../../package.nls.zh-cn.json" with { type: "json" };

test.each([
  ["English", english],
  ["Chinese", chinese],
])("the %s titles are just those that the manifest uses", (_, titles) => {
  const used = [...JSON.stringify(manifest).matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key);
  expect(new Set(Object.keys(titles))).toEqual(new Set(used));
});
