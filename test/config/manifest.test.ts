import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "../../scripts/manifest-files.ts";

test.each(Object.entries(generatedFiles))(
  "%s is up to date (npx tsx scripts/manifest.ts)",
  (path, update) => {
    const text = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
    expect(text).toBe(update(text));
  },
);
