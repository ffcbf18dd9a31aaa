import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { calls, says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";

const editor = useEditor("package");

const installed = (path = "") =>
  join(editor.home, "extensions", `${manifest.publisher}.${manifest.name}-${manifest.version}`, path);

/** These scripts in `dist`, and all that they name. */
function scriptsLoadedBy(...entries: string[]) {
  const scripts = new Set(entries);
  const all = readdirSync(installed("dist")).filter((name) => name.endsWith(".js"));
  for (const script of scripts) {
    const code = readFileSync(installed(`dist/${script}`), "utf8");
    for (const name of all) if (code.includes(`"./${name}"`)) scripts.add(name);
  }
  return [...scripts].map((name) => `dist/${name}`);
}

test("it holds what the extension loads, the notices and every platform's ripgrep, and nothing else", () => {
  const scripts = scriptsLoadedBy("extension.js", "stamp-thread.js");
  const files = readdirSync(installed(), { recursive: true }).filter(
    (file) => statSync(installed(file)).isFile() && !/^(dist\/templates|media\/walkthrough)\//.test(file),
  );
  const ripgreps = ["x64", "arm64"].flatMap((arch) =>
    [`linux-${arch}/rg`, `darwin-${arch}/rg`, `win32-${arch}/rg.exe`].map((path) => `dist/rg/${path}`),
  );
  expect(new Set(files)).toEqual(
    new Set([
      ...[".vsixmanifest", "package.json", "package.nls.json", "package.nls.zh-cn.json", manifest.icon],
      ...["readme.md", "changelog.md", "LICENSE.txt", "dist/THIRD-PARTY-NOTICES.txt", "dist/rg/LICENSE"],
      ...["dist/package.json", "dist/webview/main.js", "dist/webview/main.css", ...scripts, ...ripgreps],
    ]),
  );
  const ofCli = scripts.filter((file) =>
    readFileSync(installed(file), "utf8").includes("process.stdin.isTTY"),
  );
  expect(ofCli).toEqual([]);
});

test.each(["x64", "arm64"])(
  "its ripgrep for Linux on %s needs no C library, and so runs on Alpine",
  (arch) => {
    expect(readFileSync(installed(`dist/rg/linux-${arch}/rg`)).includes("/ld-linux")).toBe(false);
  },
);

test("its ripgrep runs though it came without its mode, as when packed on Windows", async () => {
  chmodSync(installed(`dist/rg/${process.platform}-${process.arch}/rg`), 0o666);
  editor.write({ "a.txt": "a needle" });
  editor.model.add(calls("search_files", { query: "needle" }), says("Found."));
  const chat = await editor.openChat();
  await editor.press("Shift+Enter");
  await editor.answered(chat, "Found.");
  expect(editor.read(chat)).toContain("a.txt:1:a needle");
});

test("it holds the built-in templates", async () => {
  await editor.start("chatmd.newChatFromTemplate");
  await editor.choose("explain");
  await eventually(editor.text).toContain("Explain this project.");
});
