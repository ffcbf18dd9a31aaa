import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { foldersAbove } from "../../../src/common/paths.ts";
import { isSensitive } from "../../../src/policy/sensitive.ts";
import { plainSettings } from "../../../src/tools/sandbox/disarm.ts";
import { failureNotes } from "../../../src/tools/sandbox/failure-notes.ts";
import { arrange } from "../../../src/tools/sandbox/layout.ts";
import { seatbelt } from "../../../src/tools/sandbox/seatbelt.ts";

const ancestry = (path) => [path, ...foldersAbove(path)];
const layout = (rules, network = "none") => ({
  ...arrange(rules),
  home: "/Users/me",
  tempFolder: "/Users/me/t",
  cwd: "/Users/me/app",
  network,
});

test("no folder between a guarded path and its writable folder can be renamed", () => {
  const path = fc
    .array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 5 })
    .map((names) => `/${names.join("/")}`);
  const rule = fc.record({ kind: fc.constantFrom("write", "protect", "show", "hideFolder"), path });
  fc.assert(
    fc.property(fc.uniqueArray(rule, { selector: ({ path }) => path }), (wanted) => {
      const { rules, pinned } = arrange(wanted);
      const governing = (path) => rules.findLast((rule) => ancestry(path).includes(rule.path));
      for (const { kind, path } of wanted) {
        if (kind === "hideFolder") expect(governing(path).kind).toBe("hideFolder");
        if (kind === "protect") expect(governing(path)?.kind).not.toBe("write");
        for (const folder of ancestry(path))
          if (governing(folder)?.kind === "write" && governing(folder).path !== folder)
            expect(pinned).toContain(folder);
      }
    }),
    { seed: 1 },
  );
});

test("git reads no setting that runs a program from a filtered config", () => {
  const line = fc.constantFrom(
    ...[
      "[core]",
      "[CORE]",
      "[user]",
      '[remote "o"]',
      "[include]",
      "[alias]",
      "[core] pager = evil",
      '[remote "a\\"] x"]',
      "[constructor]",
    ],
    ...[
      "\tpager = evil",
      "\tbare = false",
      "\tname = a\\",
      "\turl = u",
      "path = evil",
      "\tuploadpack = evil",
      "# note",
      "",
    ],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const input = plainSettings(["[core]", ...lines].join("\n"));
      expect(
        execFileSync("git", ["config", "--file", "-", "--list"], { input, encoding: "utf8" }),
      ).not.toContain("evil");
    }),
    { seed: 1, numRuns: 60 },
  );
});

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

describe("a failure's note", () => {
  const notes = (output, command = "make", state = "failed") =>
    failureNotes(command, layout([{ kind: "hideFile", path: "/Users/me/app/.env" }]), {
      output,
      state,
    }).join();

  test.for([
    ["curl: (6) Could not resolve host: example.com", "network: true"],
    ["npm error code EAI_AGAIN", "network: true"],
    ["[Errno -3] Temporary failure in name resolution", "network: true"],
    ["Cannot connect to the Docker daemon at unix:///var/run/docker.sock.", "leave_sandbox: true"],
    ["npm error code E401", "leave_sandbox: true"],
    ["error: Environment variable not found: DATABASE_URL.", ".env are hidden"],
  ])("names the way past: %s", ([output, advice]) => {
    expect(notes(output)).toContain(advice);
    expect(notes(output, "make | tail", "exited") !== "").toBe(!advice.includes(".env"));
    expect(notes(output, "cat build.log", "exited")).toBe("");
  });

  test.for([
    "expected 1 to be 2",
    "Could not resolve './missing.js' from src/main.js",
    'Failed to resolve import "react"',
    "process.env.PORT is undefined in 1 test",
  ])("does not blame the sandbox for: %s", (output) => expect(notes(output)).not.toContain("network"));
});
