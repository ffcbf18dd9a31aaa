import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import writeFileAtomic from "write-file-atomic";
import { relocator } from "../../src/app/replay/root-paths.ts";
import { getObject, putObject } from "../../src/storage/checkpoints/objects.ts";
import { editOnDisk } from "../../src/storage/disk-file.ts";
import { writePrivateFile } from "../../src/storage/private-files.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});
vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));

function held() {
  throw Object.assign(new Error("operation not permitted, rename"), { code: "EPERM" });
}

test("a record or a checkpoint that a scanner holds for a moment is still written", () => {
  const path = join(scratchHome(), "record.json");
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  vi.spyOn(writeFileAtomic, "sync").mockImplementationOnce(held);
  writePrivateFile(path, "new");
  expect(readFileSync(path, "utf8")).toBe("new");
  vi.mocked(renameSync).mockImplementationOnce(held);
  expect(getObject(putObject("kept")).toString()).toBe("kept");
});

test("a chat that another program keeps open stays as it is, and the fault says so", async () => {
  scratchHome();
  const path = join(scratchFolder({ "a.chat.md": "old" }), "a.chat.md");
  vi.mocked(renameSync).mockImplementation(held);
  onTestFinished(() => void vi.mocked(renameSync).mockReset());
  await expect(editOnDisk(path, () => ({ from: 0, to: 3, insert: "new" }))).rejects.toThrow("has it open");
  expect(readFileSync(path, "utf8")).toBe("old");
});

test.each([
  ["c:\\work\\App\\a.ts", "D:\\copy\\a.ts"],
  ["C:/Work/app/a.ts", "D:/copy/a.ts"],
  ["cd /c/Work/app && ls", "cd /d/copy && ls"],
  ["C:\\Work\\apple", "C:\\Work\\apple"],
])("a replay reads %s as %s", (recorded, played) => {
  expect(relocator([{ copy: "D:\\copy", originals: ["C:\\Work\\app"] }])(recorded)).toBe(played);
});

test("a replay minds the letter case of a path that has no drive", () => {
  expect(relocator([{ copy: "/copy", originals: ["/work"] }])("/Work/a /work/a")).toBe("/Work/a /copy/a");
});
