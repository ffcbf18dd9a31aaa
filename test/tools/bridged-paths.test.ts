import { expect, test } from "vitest";
import { pathsInArguments } from "../../src/tools/bridged-paths.ts";

const pathsIn = (input) => pathsInArguments(input, ["/code/app"], "/home/me");

test.each([
  [{ path: "~/.ssh/id_rsa" }, "/home/me/.ssh/id_rsa"],
  [{ any: "~" }, "/home/me"],
  [{ any: "~other/notes" }, "/home/other/notes"],
  [{ any: "$HOME/notes" }, "/home/me/notes"],
  [{ any: `\${HOME}/notes` }, "/home/me/notes"],
  [{ any: `\${userHome}/notes` }, "/home/me/notes"],
  [{ any: "%USERPROFILE%/notes" }, "/home/me/notes"],
  [{ any: `\${workspaceFolder}/a.ts` }, "/code/app/a.ts"],
  [{ any: "$XDG_CONFIG_HOME/gh" }, "/$XDG_CONFIG_HOME/gh"],
  [{ any: "/etc/hosts" }, "/etc/hosts"],
  [{ any: "/My Files/a b.txt" }, "/My Files/a b.txt"],
  [{ any: "C:\\Users\\me" }, "/C:\\Users\\me"],
  [{ any: ".." }, "/code"],
  [{ any: "src/../../other/a.ts" }, "/code/other/a.ts"],
  [{ any: "link/../a.ts" }, "/code/app/link/../a.ts"],
  [{ any: ".env" }, "/code/app/.env"],
  [{ filePath: "id_rsa" }, "/code/app/id_rsa"],
  [{ filePath: "my notes/../../x" }, "/code/x"],
  [{ uri: "file:///etc/my%20hosts" }, "/etc/my hosts"],
  [{ uri: "FILE://localhost/etc/hosts" }, "/etc/hosts"],
  [{ uri: "file:///code/app/%2e%2e/x" }, "/code/x"],
  [{ uri: "vscode-remote://ssh-remote+box/etc/hosts" }, "/etc/hosts"],
  [{ uri: "vscode://file/etc/hosts" }, "/etc/hosts"],
  [{ a: { b: [{ c: ["/etc/hosts"] }] } }, "/etc/hosts"],
  [{ edits: { "/etc/hosts": "x" } }, "/etc/hosts"],
  [{ command: "cat --file=~/.aws/credentials | wc" }, "/home/me/.aws/credentials"],
  [{ text: "/etc/hosts" }, "/etc/hosts"],
])("%j names %s", (input, path) => expect(pathsIn(input)).toContain(path));

test.each([
  { query: "how does login work", limit: 5, exact: true, empty: "" },
  { url: "https://example.com/a/b" },
  { content: 'import x from "../../x";\n// a comment\n' },
])("%j names no file", (input) => expect(pathsIn(input)).toEqual([]));

test("a relative path is declared in every root", () => {
  expect(pathsInArguments({ path: "a.ts" }, ["/web", "/api"], "/home/me")).toEqual([
    "/web/a.ts",
    "/api/a.ts",
  ]);
});
