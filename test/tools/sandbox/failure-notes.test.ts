import { describe, expect, test } from "vitest";
import { failureNotes } from "../../../src/tools/sandbox/failure-notes.ts";
import { layout } from "./layouts.ts";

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
    ["pyenv: cannot rehash: /home/me/.pyenv/shims isn't writable", "leave_sandbox: true"],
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
