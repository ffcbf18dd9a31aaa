// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the settings' own variables.
import { sep } from "node:path";
import { expect, test } from "vitest";
import { readServer } from "../../src/config/mcp-server.ts";

const url = "https://mcp.example.com/mcp";
const source = { kind: "mcp-json", label: ".mcp.json", root: "/work/web" };
const read = (value) => readServer({ name: "s", value, source }, { env: { KEY: "k" }, home: "/home/me" });

test("a server is read as other tools write it", () => {
  expect(read({ command: "x", enabled: false })).toBeUndefined();
  expect(read({ command: "x", args: ["${workspaceFolderBasename}${/}db"] }).args).toEqual([`web${sep}db`]);
  for (const oauth of [false, { enabled: true }])
    expect(read({ url, oauth })).toEqual({ transport: "auto", url, headers: {} });
  const oauth = { clientId: "app", clientSecret: "${KEY}", privateKey: "${KEY}", callbackPort: 3118 };
  expect(read({ type: "http", url, oauth }).oauth).toEqual({ ...oauth, clientSecret: "k", privateKey: "k" });
});
