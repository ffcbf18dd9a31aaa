import fc from "fast-check";
import { expect, test } from "vitest";
import { foldersAbove } from "../../../src/common/paths.ts";
import { arrange } from "../../../src/tools/sandbox/layout.ts";

const ancestry = (path) => [path, ...foldersAbove(path)];

test("no folder between a guarded path and its writable folder can be renamed", () => {
  const path = fc
    .array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 5 })
    .map((names) => `/${names.join("/")}`);
  const rule = fc.record({ kind: fc.constantFrom("write", "protect", "show", "hideFolder"), path });
  fc.assert(
    fc.property(fc.uniqueArray(rule, { selector: ({ path }) => path }), (wanted) => {
      const { rules, pinned } = arrange(wanted);
      const governing = (path) => rules.findLast((rule) => ancestry(path).includes(rule.path));
      for (const { kind, path } of wanted) {
        if (kind === "hideFolder") expect(governing(path).kind).toBe("hideFolder");
        if (kind === "protect") expect(governing(path)?.kind).not.toBe("write");
        for (const folder of ancestry(path))
          if (governing(folder)?.kind === "write" && governing(folder).path !== folder)
            expect(pinned).toContain(folder);
      }
    }),
    { seed: 1 },
  );
});
