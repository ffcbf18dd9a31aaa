import { readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { defineConfig } from "vitest/config";

// Tests run the sources, which have no bundled ripgrep beside them.
process.env.PATH = `${dirname(rgPath)}${delimiter}${process.env.PATH}`;

/** On Windows, a test file is left out if its source shows one of these. */
const SIGNS_OF_POSIX = {
  linksAndPipes: /symlink|mkfifo/,
  modes: /chmod|\b0o\d{3}\b/,
  signals: /"SIG[A-Z]+"/,
  shell: /"(run_command|sh|bash)"|\b(sh|opaque)\(|\bhasSandbox\b/,
  paths: /"\/(home|work|w|etc|usr)\b|\bmachine\(/,
};

function testsNeedingPosix() {
  const needsPosix = (source) => Object.values(SIGNS_OF_POSIX).some((sign) => sign.test(source));
  return readdirSync("test", { recursive: true })
    .map((name) => `test/${name.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith(".test.ts") && needsPosix(readFileSync(path, "utf8")));
}

const project = (name, include, options) => ({ test: { name, include, ...options } });

export default defineConfig({
  test: {
    projects: [
      project("unit", ["test/**/*.test.ts"], {
        exclude: [
          "test/{editor,servers,crash}/**",
          ...(process.platform === "win32" ? testsNeedingPosix() : []),
        ],
        testTimeout: 30_000,
        expect: { requireAssertions: true },
      }),
      project("servers", ["test/{servers,crash}/**/*.test.ts"], {
        testTimeout: 120_000,
        hookTimeout: 120_000,
      }),
      project("editor", ["test/editor/**/*.test.ts"], {
        testTimeout: 120_000,
        hookTimeout: 120_000,
        fileParallelism: false,
        globalSetup: "test/editor/support/shared-server.ts",
      }),
    ],
  },
});
