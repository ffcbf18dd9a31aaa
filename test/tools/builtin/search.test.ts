import fs from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { RESULT_LIMIT_BYTES } from "../../../src/tools/tool.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { project } from "./harness.ts";

const many = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

describe("search_files", () => {
  test("takes text, patterns, letter case and context", async () => {
    const p = project({ "a b/中.ts": "one\r\nf(a.b)\r\nfxaxb\r\n--files\r\n" });
    const search = (input: object) => p.call("search_files", { ...input });
    expect(await search({ query: "f(a.b)" })).toBe("a b/中.ts:2:f(a.b)");
    expect(await search({ query: "--files" })).toBe("a b/中.ts:4:--files");
    expect(await search({ query: "^f.a.b$", regex: true })).toBe("a b/中.ts:3:fxaxb");
    expect(await search({ query: "ONE", ignore_case: true, context: 1 })).toBe(
      "a b/中.ts:1:one\na b/中.ts-2-f(a.b)",
    );
    for (const query of ["one|two", "f1[0-9]9", "on+e", "o{1}ne"])
      expect(await search({ query })).toMatch(/^No matches.*set regex/);
    expect(await search({ query: "one\\|two", regex: true })).toContain("literal bar");
    expect(await search({ query: "one\\n\\s*f", regex: true })).toContain("cannot span lines");
    expect(await p.refusal("search_files", { query: "(", regex: true })).toContain("unclosed group");
    expect(await search({ query: "(?<=o)n(?=e$)", regex: true })).toBe("a b/中.ts:1:one");
    for (const query of ["a\nb", "a".repeat(2001)])
      expect(await p.refusal("search_files", { query })).toContain("one line");
    for (const glob of [`${"*a".repeat(20)}b`, "a".repeat(1001)])
      expect(await p.refusal("search_files", { query: "a", glob })).toContain("A glob may have");
  });

  test.each([
    [{ glob: "*.ts" }, "a.ts src/b.ts"],
    [{ glob: "**/*" }, ".github/d.yml a.ts src/b.ts src/c.js"],
    [{ glob: "src/*.{ts,js}" }, "src/b.ts src/c.js"],
    [{ glob: "*.js, *.{ts,yml},!a.*" }, ".github/d.yml src/b.ts src/c.js"],
    [{ glob: "src/" }, "src/b.ts src/c.js"],
    [{ glob: "!*.ts" }, ".github/d.yml src/c.js"],
    [{ glob: "src/*.js", path: "src" }, "src/c.js"],
    [{ glob: "*.ts", include_ignored: true }, "a.ts dist/e.ts made.ts src/b.ts"],
    [{ glob: ".js" }, "src/c.js"],
    [{ glob: "js" }, "src/c.js"],
    [{ glob: "src" }, "src/b.ts src/c.js"],
    [{ glob: ".github" }, ".github/d.yml"],
    [{ glob: "!src" }, ".github/d.yml a.ts"],
    [{ glob: "*.js|*.yml" }, ".github/d.yml src/c.js"],
    [{ glob: "*.js *.yml" }, ".github/d.yml src/c.js"],
    [{ glob: ["*.js", "*.yml"] }, ".github/d.yml src/c.js"],
    [{ glob: '["*.js"]' }, "src/c.js"],
    [{ path: "dist" }, "dist/e.ts"],
  ])("and list_files select %j, within the ignore files", async (selection, expected) => {
    const names = ["a.ts", "src/b.ts", "src/c.js", ".github/d.yml", "dist/e.ts", "made.ts", ".git/x.ts"];
    const p = project({
      ...many(7, (n) => [names[n] ?? "", "hit"]),
      ".gitignore": "dist/\nmade.ts\n.gitignore",
    });
    const hits = await p.call("search_files", { query: "hit", ...selection });
    expect(hits.replaceAll(":1:hit", "").replaceAll("\n", " ")).toBe(expected);
    expect((await p.call("list_files", selection)).replaceAll("\n", " ")).toBe(expected);
  });

  test.each([
    ["ROOT/*.js", ".", "a.js"],
    ["./*.js", ".", "a.js"],
    ["/*.js", ".", "a.js"],
    ["ROOT/*.js, ROOT/src/b.js", "src", "src/b.js"],
    ["ROOT/src", ".", "src/b.js src/index.js"],
    ["ROOT/v1.0", ".", "v1.0/src/c.js"],
    ["ROOT", ".", "a.js src/b.js src/index.js v1.0/src/c.js"],
    ["ROOT/ !ROOT/*.js", ".", "src/b.js src/index.js v1.0/src/c.js"],
    ["src/*.js !src/index.js", ".", "src/b.js"],
    ["!src/index.js src/*.js", ".", "src/b.js"],
    ["{a, b, c}.js", ".", "a.js src/b.js v1.0/src/c.js"],
    ["v1.0/**.js", ".", "v1.0/src/c.js"],
  ])("the glob %s, from %s, selects %s", async (glob, path, expected) => {
    const p = project({ "a.js": "", "src/b.js": "", "src/index.js": "", "v1.0/src/c.js": "" });
    const listed = await p.call("list_files", { path, glob: glob.replaceAll("ROOT", p.root) });
    expect(listed.replaceAll("\n", " ")).toBe(expected);
  });

  test("tells a glob that selects no file from a query that matches nothing", async () => {
    const p = project({ "my src/a b.ts": "hit" });
    const search = (query: string, glob: string) => p.call("search_files", { query, glob });
    expect(await search("hit", "*.js")).toMatch(/^The glob "\*.js" matched no file. Nothing was searched/);
    expect(await p.call("list_files", { glob: "*.js" })).toContain("matched no file");
    expect(await search("miss", "*.ts")).toMatch(/^No matches/);
    for (const glob of [`${p.root}/**/*.ts`, "a *.ts", "my src/*.ts"])
      expect(await search("hit", glob)).toBe("my src/a b.ts:1:hit");
  });

  test.each([
    ["app/(shop)/**", "app/(shop)/[id]/page.tsx"],
    ["app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx"],
    ["**/page.(ts|js)", "app/shop/page.ts"],
    ["app/@(shop)/*", "app/shop/page.ts"],
  ])("the glob %s finds %s", async (glob, found) => {
    const p = project({ "app/(shop)/[id]/page.tsx": "", "app/shop/page.ts": "" });
    expect(await p.call("list_files", { glob })).toBe(found);
  });

  test("never shows a sensitive, forbidden or outside file, nor that one matched", async () => {
    const secret = "token=hunter2";
    const outside = scratchFolder({ file: secret });
    const p = project(
      {
        ".env": secret,
        "app/.ENV.local": secret,
        id_rsa: secret,
        ".ssh/config": secret,
        "forbidden/a": secret,
      },
      () => ({ mayRead: async (path) => !path.includes("forbidden") }),
    );
    fs.symlinkSync(".env", join(p.root, "notes.txt"));
    fs.symlinkSync(".ssh", join(p.root, "docs"));
    fs.symlinkSync(outside, join(p.root, "out"));
    const selections = [{}, { glob: ".env" }, { glob: "**" }, { include_ignored: true }, { path: "docs" }];
    for (const selection of selections)
      expect(await p.call("search_files", { query: "hunter2", context: 5, ...selection })).toBe(
        await p.call("search_files", { query: "absent", ...selection }),
      );
    for (const path of [".env", "notes.txt", "docs/config"])
      expect(await p.refusal("search_files", { query: "token", path })).toContain("is sensitive");
    writeFiles(p.root, { ".env.example": "token=" });
    expect(await p.call("search_files", { query: "token" })).toBe(".env.example:1:token=");
  });

  test("leaves out chats, locks and assets unless they are named", async () => {
    const names = ["a.chat.md", ".a.chat.md.lock", "old/cmdassets/r.txt", "results/r.txt", "results.md"];
    const p = project(
      many(5, (n) => [names[n] ?? "", "hit"]),
      (root) => ({ assetsFolder: join(root, "results") }),
    );
    expect(await p.call("search_files", { query: "hit", glob: "*", include_ignored: true })).toBe(
      "results.md:1:hit",
    );
    expect(await p.call("search_files", { query: "hit", path: "results/r.txt" })).toBe("results/r.txt:1:hit");
  });

  test("finds a hit in the last root behind 17 noisy ones", async () => {
    const noise = many(17 * 30, (n) => [`r${n % 17}/f${n}`, "needle in a noisy haystack\n".repeat(40)]);
    const p = project({ ...noise, "r17/last": "the needle" }, (root) => ({
      roots: Array.from({ length: 18 }, (_, n) => join(root, `r${n}`)),
    }));
    const result = await p.call("search_files", { query: "needle" });
    expect(result).toContain("r17/last:1:the needle");
    expect(result).toMatch(/More matches in r0, .*r16 were left out/);
    expect(Buffer.byteLength(result)).toBeLessThanOrEqual(RESULT_LIMIT_BYTES);
  });

  test("says when a file's matches or a line were cut", async () => {
    const p = project({ noisy: "hit\n".repeat(100), long: `${"x".repeat(1e6)}hit\r\n` });
    const result = await p.call("search_files", { query: "hit" });
    expect(result).toMatch(/^long:1:x{300} \[line cut; the match is near column 1000001\]\n/);
    expect(result).toContain("noisy:30:hit\n[noisy has more matches");
    expect(await p.call("search_files", { query: "hit", path: "noisy" })).toContain("noisy:100:hit");
  });

  test("finds text in UTF-16 and in the configured encoding", async () => {
    const p = project({
      ".vscode/settings.json": '{ "files.encoding": "gbk" }',
      gbk: Buffer.from(iconv.encode("// 计数器", "gbk")),
      utf16: Buffer.from("\ufeff// 计数器", "utf16le"),
      utf8: "// 计数器",
    });
    expect(await p.call("search_files", { query: "计数" })).toBe(
      "gbk:1:// 计数器\nutf16:1:// 计数器\nutf8:1:// 计数器",
    );
  });

  test("reports a hit in nested roots once", async () => {
    const p = project({ "inner/a": "hit" }, (root) => ({ roots: [root, join(root, "inner")] }));
    expect(await p.call("search_files", { query: "hit" })).toBe("inner/a:1:hit");
  });

  test("stops when cancelled", async () => {
    const call = await project({ a: "hit" }).prepare("search_files", { query: "hit" });
    await expect(call.run({ signal: AbortSignal.abort(), progress() {} })).rejects.toThrow("aborted");
  });
});

describe("list_files", () => {
  test("folds a large tree into folders with counts", async () => {
    const p = project({ ...many(1500, (n) => [`src/part${n % 3}/file-${n}.ts`, ""]), "README.md": "" });
    fs.symlinkSync("README.md", join(p.root, "link.md"));
    expect(await p.call("list_files")).toMatch(
      /^README.md\nlink.md\nsrc\/part0\/ \(500\)\nsrc\/part1\/ \(500\)\nsrc\/part2\/ \(500\)\n\[Folders/,
    );
  });

  test("counts what it cuts from one large folder", async () => {
    const p = project(many(1500, (n) => [`a-rather-long-file-name-${n}.ts`, ""]));
    const lines = (await p.call("list_files")).split("\n");
    expect(lines.pop()).toBe(`[${1500 - lines.length} more entries were left out. Narrow the path or glob.]`);
  });
});
