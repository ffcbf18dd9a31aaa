import { renameSync } from "node:fs";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { newTargetOf, rootOf, targetOf } from "../../../src/tools/builtin/paths.ts";
import { move } from "../../../src/tools/builtin/trash.ts";

vi.mock("node:path", async (original) => {
  const { win32, posix } = await original();
  return { ...win32, win32, posix };
});
vi.mock("node:fs", async (original) => ({ ...(await original()), renameSync: vi.fn() }));

beforeEach(() => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
});

// VS Code spells a drive in lower case, and most programs in upper case.
const ROOTS = ["c:\\work\\web", "D:\\api"];

test.each([
  ["web/src/a.ts", "web/src/a.ts"],
  ["api\\src\\a.ts", "api/src/a.ts"],
  ["C:\\WORK\\web\\a.ts", "web/a.ts"],
  ["d:/api/a.ts", "api/a.ts"],
  ["/c/work/web/a.ts", "web/a.ts"],
  ["/d:/api/a.ts", "api/a.ts"],
  ["\\\\?\\D:\\api\\a.ts", "api/a.ts"],
  ["E:\\api\\a.ts", "E:\\api\\a.ts"],
  ["..\\other", "c:\\work\\other"],
])("%s is %s", (given, shown) => {
  expect(targetOf(ROOTS, given).shown).toBe(shown);
});

test("only a machine that holds a root is looked at", () => {
  const roots = ["\\\\files\\team\\web"];
  expect(targetOf(roots, "//FILES/team/web/a.ts").shown).toBe("a.ts");
  expect(targetOf(roots, "\\\\?\\UNC\\files\\team\\web\\a.ts").shown).toBe("a.ts");
  expect(rootOf(roots, targetOf(roots, "//files/private/a").path)).toBeUndefined();
  for (const given of ["\\\\other\\team\\a", "\\\\.\\pipe\\a", "\\\\?\\UNC\\other\\team\\a"])
    expect(() => targetOf(roots, given)).toThrow("network share or a device");
});

test.each([
  "nul",
  "src/AUX.c",
  "con.tar.gz",
  "com1/a",
  "LPT²",
  "lpt0",
  "notes.",
  "notes ",
  "a.txt:stream",
  "what?.md",
  "a\tb",
])("%j cannot be made, but can be named to delete it", (name) => {
  expect(() => newTargetOf(ROOTS, `api/${name}`)).toThrow("Windows does not allow");
  expect(targetOf(ROOTS, `api/${name}`).shown).toBe(`api/${name}`);
});

test.each(["null.ts", "console.log", "com10", ".gitignore", "my aux.c", "说明🙂.md"])(
  "%j can be made",
  (name) => {
    expect(newTargetOf(ROOTS, `api/${name}`).path).toBe(`D:\\api\\${name}`);
  },
);

test("a file that another program holds for a moment is moved, and one that it keeps is not", async () => {
  const held = () => {
    throw Object.assign(new Error("resource busy or locked"), { code: "EBUSY" });
  };
  vi.mocked(renameSync).mockImplementationOnce(held);
  await move("D:\\api\\a", "D:\\api\\b");
  expect(renameSync).toHaveBeenCalledTimes(2);
  vi.mocked(renameSync).mockImplementation(held);
  await expect(move("D:\\api\\a", "D:\\api\\b")).rejects.toThrow("locked");
});
