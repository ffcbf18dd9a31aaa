import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { MOVED_BY } from "../../src/common/home-paths.ts";

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder with these files, removed when the test ends. */
export function scratchFolder(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "chatmd-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

/** The same layout on every platform. Windows ignores HOME, and macOS keeps data elsewhere by default. */
export function homeVariables(home: string) {
  return { HOME: home, USERPROFILE: home, XDG_DATA_HOME: join(home, ".local/share") };
}

/** Points the home, config and data folders of this process at a scratch folder, for one test. */
export function scratchHome(files: Record<string, string | Buffer> = {}) {
  const home = scratchFolder(files);
  // These name the real home. npm hands its own settings to the tests that it runs.
  for (const name of Object.keys(process.env))
    if (/^npm_/i.test(name) || name in MOVED_BY) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(homeVariables(home))) vi.stubEnv(name, value);
  vi.stubEnv("XDG_CONFIG_HOME", join(home, ".config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}
