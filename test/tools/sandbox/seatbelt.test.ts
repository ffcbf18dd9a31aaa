import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isSensitive } from "../../../src/policy/sensitive.ts";
import { seatbelt } from "../../../src/tools/sandbox/seatbelt.ts";
import { layout } from "./layouts.ts";

describe("a Seatbelt profile", () => {
  const profile = (...args) => seatbelt(layout(...args))[2];

  test("puts each rule after the one that it narrows", () => {
    const text = profile([
      { kind: "hideFile", path: "/Users/me/app/api/.env" },
      { kind: "protect", path: "/Users/me/app/.git/hooks" },
      { kind: "write", path: "/Users/me/app" },
    ]);
    const opened = text.indexOf('(allow file-read* file-write* file-link (subpath "/Users/me/app"))');
    expect(opened).toBeGreaterThan(text.indexOf("(deny default)"));
    for (const denial of [
      '(deny file-read* file-write* file-link (subpath "/Users/me/app/api/.env"))',
      '(deny file-write* file-link (subpath "/Users/me/app/.git/hooks"))',
      '(deny file-write-unlink (literal "/Users/me/app/.git"))',
      '(deny file-write-unlink (literal "/Users/me/app/api"))',
    ])
      expect(text.indexOf(denial)).toBeGreaterThan(opened);
  });

  test("opens more than loopback only with the network", () => {
    expect(profile([])).not.toMatch(/\*:\*|mDNSResponder/);
    expect(profile([], "host")).toContain('(allow network-outbound (remote ip "*:*"))');
  });

  test("shuts a proxy on the loopback when it is offline", () => {
    vi.stubEnv("https_proxy", "http://127.0.0.1:7890/");
    onTestFinished(() => void vi.unstubAllEnvs());
    const denial = '(deny network-outbound (remote ip "localhost:7890"))';
    expect(profile([]).indexOf(denial)).toBeGreaterThan(profile([]).indexOf('(remote ip "localhost:*")'));
    expect(profile([], "host")).not.toContain(denial);
  });

  test("matches the names under home that the policy calls sensitive", () => {
    const line = profile([])
      .split("\n")
      .find((line) => line.includes("REGULAR-FILE"));
    const [hidden, shared] = line
      .split("require-not")
      .map((half) => [...half.matchAll(/#"(.*?)"/g)].map(([, source]) => new RegExp(source)));
    for (const name of [
      ".env",
      ".ENV.Local",
      "a/Prod.env",
      "a/.SSH/config",
      "ID_RSA",
      "id_rsa.pub",
      ".env.example",
      "xenv",
      "key.ts",
    ]) {
      const path = `/Users/me/other/${name}`;
      const matches = (patterns) => patterns.some((pattern) => pattern.test(path));
      const places = { home: "/Users/me", privateFolders: [], readableFolders: [] };
      expect(matches(hidden) && !matches(shared), name).toBe(isSensitive(path, places));
    }
  });

  test("keeps any file name inside its string", () => {
    const withoutStrings = (name) =>
      profile([{ kind: "hideFile", path: `/a${name}` }]).replace(/"([^"\\]|\\.)*"/gs, "");
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('"', "\\", "(", ")", "\n", ";", "文") }), (name) => {
        expect(withoutStrings(name)).toBe(withoutStrings(""));
      }),
      { seed: 1 },
    );
    expect(withoutStrings("").split("(").length).toBe(withoutStrings("").split(")").length);
  });
});
