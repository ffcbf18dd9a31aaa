import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { machine } from "./support.ts";

const LONGEST_COMMAND = 400_000;
const PIECES = [
  ...["ls", "cat", "git", "sed", "awk", "find", "-exec", "sh -c", "eval", "env", "xargs", "cd", "curl"],
  ...["cmd /c", "for x in", "do", "done", "if", "then", "fi", "case", "esac", "while", "x=", "$x", "${x:-"],
  ...["-", "--", "-c"],
  ..."$(){}[]<>|&;'\"`\\*?~,=#!:@/. \n\0\x01\x04é🙂",
  ...["$(", "$((", "<<E\n", "\nE\n", "&&", "..", "[[", "]]"],
];
const noise = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom("", " ")), { maxLength: 25, size: "max" })
  .map((pairs) => pairs.flat().join(""));

test("any text gets a decision", async () => {
  const { run } = machine();
  let confined = 0;
  const property = fc.asyncProperty(
    noise,
    fc.constantFrom("linux", "win32"),
    fc.boolean(),
    async (command, platform, sandbox) => {
      const { rule, reason, clearance } = await run(command, { platform, sandbox });
      expect(rule).toMatch(/^review:/);
      expect(reason).not.toMatch(/\p{Cc}/u);
      if (!sandbox || !/:(normal|read-only)$/.test(rule)) return;
      confined++;
      expect(clearance.reach).toBe("sandbox");
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(confined).toBeGreaterThan(50);
});

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const WRAPPINGS: ((inner: string) => string)[] = [
  (inner) => `ls && ${inner}`,
  (inner) => `${inner} | cat`,
  (inner) => `( ${inner} )`,
  (inner) => `{ ${inner}; } 2>/dev/null`,
  (inner) => `echo "$( ${inner} )"`,
  (inner) => `x=$( ${inner} )`,
  (inner) => `cat <( ${inner} )`,
  (inner) => `if true; then ${inner}; fi`,
  (inner) => `for f in a; do ${inner}; done`,
  (inner) => `until ${inner}; do :; done`,
  (inner) => `eval ${quote(inner)}`,
  (inner) => `timeout 5 env A=1 bash -ec ${quote(inner)}`,
  (inner) => `find . -exec sh -c ${quote(inner)} \\;`,
  (inner) => `bash <<< ${quote(inner)}`,
];

test("no nesting hides a denied command or a sensitive file", async () => {
  const { run } = machine();
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 5 });
  const property = fc.asyncProperty(
    wrappings,
    fc.constantFrom("git clean -fd", "cat .env"),
    async (chosen, core) => {
      const command = chosen.reduce((inner, wrap) => wrap(inner), core);
      expect(
        (await run(command, { preset: "autopilot", rules: { deny: ["run:git clean"] } })).verdict,
        command,
      ).toBe("deny");
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

test.each([
  ["nested substitutions", `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`],
  ["unclosed substitutions", "$(".repeat(190_000)],
  ["nested subshells", `${"( ".repeat(20_000)}ls${" )".repeat(20_000)}`],
  ["nested defaults", `echo ${"${a:-".repeat(20_000)}`],
  ["nested loops", `${"for x in a b c d; do ".repeat(40)}ls${"; done".repeat(40)}`],
  ["nested whiles", `${"while ls; do ".repeat(60)}ls${"; done".repeat(60)}`],
  ["stacked wrappers", `${"env ".repeat(20_000)}ls`],
  ["stacked evals", `${"eval ".repeat(20_000)}ls`],
  ["multiplying braces", `cat ${"{a,b}".repeat(60)}`],
  ["a doubling variable", `a=x; ${"a=$a$a; ".repeat(100)}`],
  ["a long sum", `echo $((${"1+".repeat(100_000)}1))`],
  ["a line of megabytes", "ls; ".repeat(1_000_000)],
  ["thousands of globs", `cat ${"*/* ".repeat(10_000)}`],
  ["many deep paths", `cat ${"{a,b}".repeat(7)}${"/x".repeat(1000)}`],
  ["an ever deeper folder", "cd a; ".repeat(1000)],
])("%s: it gives up and asks", async (_, command) => {
  expect(await machine().run(command)).toMatchObject({ verdict: "ask", rule: "review:unresolved" });
});

test.each([
  ["a long here-document", `cat > a.txt <<'E'\n${"some text\n".repeat(30_000)}E`],
  ["many files", `wc -l ${Array.from({ length: 2000 }, (_, index) => `src/f${index}.ts`).join(" ")}`],
  ["a glob of many stars", `cat ${"*a".repeat(1000)}`],
  ["many globs through many folders", `cat ${"*/../".repeat(200)}x`],
  ["a long option", `grep -${"n".repeat(100_000)} a README.md`],
  ["a long format", `printf %${"L".repeat(300_000)}`],
  ["a long sed script", `sed '${"s/[[[a/b/;".repeat(10_000)}' README.md`],
])("%s is still judged", async (_, command) => {
  expect((await machine().run(command)).verdict).toBe("allow");
});

test.each(["linux", "win32"])("on %s, a line past the limit is not read", async (platform) => {
  const { run } = machine();
  const realPath = vi.fn((path) => path);
  const line = (length) => `cat a.txt; echo ${"x".repeat(length - 16)}`;
  const { verdict, reason } = await run(line(LONGEST_COMMAND + 1), { platform, realPath });
  expect([verdict, reason]).toEqual(["ask", expect.stringContaining("too long")]);
  expect(realPath.mock.calls.join()).not.toContain("a.txt");
  expect((await run(line(LONGEST_COMMAND), { platform })).verdict).toBe("allow");
});

test("looks at the disk are bounded, and a sensitive name is seen after the last", async () => {
  let looks = 0;
  const realPath = (path) => ++looks && path;
  const { rule } = await machine().run(`cat ${"*/* ".repeat(4000)} .env`, { realPath });
  expect(rule).toBe("review:sensitive");
  expect(looks).toBeLessThan(20_000);
});

test("any piece, repeated to a long line, gets a decision", async () => {
  const { run } = machine();
  const piece = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    fc.constantFrom("", "cat ", "git ", "find ", "cp ", "printf ", "cmd /c "),
    piece,
    fc.constantFrom("", " "),
    async (start, pieces, gap) => {
      const text = pieces.join(gap) + gap;
      const { rule } = await run(start + text.repeat(5000 / text.length));
      expect(rule).toMatch(/^review:/);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 20 });
});
