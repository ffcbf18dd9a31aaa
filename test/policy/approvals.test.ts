import { expect, test } from "vitest";
import { decide } from "../../src/policy/decide.ts";
import { bridged, file, mcp, run } from "./effects.ts";
import { machine } from "./support.ts";

test("with no sandbox, an approval covers all normal commands and nothing more severe", async () => {
  const { run } = machine();
  const { grant } = await run("npm test", { sandbox: false });
  expect(grant?.label).toBe("All normal commands");
  const choices = { sandbox: false, grants: [grant?.id ?? ""] };
  expect(await run("make > log.txt", choices)).toMatchObject({ verdict: "allow", rule: "remembered" });
  expect((await run("make && git push", choices)).verdict).toBe("ask");
  expect((await run("cat .e*", choices)).verdict).toBe("deny");
  expect((await run("make", { ...choices, preset: "ask" })).verdict).toBe("ask");
});

test.each([
  ["review", run("git push origin main"), run("git push origin main"), run("git push -f origin main")],
  ["review", run("rm -r lib"), run("ls && rm -r lib"), run("cd src && rm -r lib")],
  ["review", run("cat ../notes.txt"), run("head ../notes.txt"), run("rm ../notes.txt")],
  [
    "review",
    run("npm start", { network: true }),
    run("npm start", { network: true }),
    run("node x", { network: true }),
  ],
  ["review", mcp(false), mcp(false), bridged("src/a.ts")],
  ["review", file("attach", "../notes.txt"), file("attach", "../notes.txt"), file("attach", "away/x.txt")],
  ["review", file("write", ".mcp.json"), file("write", ".mcp.json"), file("write", ".git/config")],
  ["ask", run("npm test"), run("npm test -- a"), run("npm install")],
  ["ask", run("node -e 1"), run("node -e 1"), run("node -e 2")],
  ["ask", file("write", "a"), file("write", "b"), file("write", ".mcp.json")],
] as const)("an approval covers its kind and no more (%#)", async (preset, asked, same, other) => {
  const { root, context } = machine();
  const first = await decide(asked(root), context({ preset }));
  expect(first.verdict).toBe("ask");
  const later = context({ preset, grants: [first.grant?.id ?? ""] });
  expect((await decide(same(root), later)).verdict).toBe("allow");
  expect((await decide(other(root), later)).verdict).toBe("ask");
});

test("no approval is offered for a sensitive file, the unknown, or what an ask rule covers", async () => {
  const { run, file } = machine();
  const decisions = [
    await file("read", ".env", { preset: "full" }),
    await file("attach", "../.ssh/id_ed25519", { preset: "full" }),
    await run("git push && $X"),
    await run("rm -rf $X"),
    await run("npm test", { rules: { ask: ["run:npm"] } }),
  ];
  expect(decisions.map(({ verdict, grant }) => [verdict, grant])).toEqual(Array(5).fill(["ask", undefined]));
});

test.each([
  ...["git pull", "cd src && git fetch origin 2>&1 | tail -3", "git add -A && git commit -m x && git push"],
  ...["gh pr view 12", "git remote add origin ../r.git"],
])("an approval covers %j until git has hooks to run", async (command) => {
  const { run } = machine();
  const { grant, clearance } = await run(command);
  const grants = [grant.id];
  expect(await run(command, { grants })).toMatchObject({ verdict: "allow", clearance });
  const later = await run(command, { grants, hasGitHooks: async () => true });
  expect(later.verdict === "allow" && later.clearance.reach === clearance.reach).toBe(false);
});

test.each([
  ...["git pull && npm test", "npm install && git pull", "docker build .", "npm publish", "sudo ./setup.sh"],
  ...["git -c core.hooksPath=x pull", "git -C planted fetch", "git pull $(cat x)"],
  "git remote add origin ../r.git && npm test",
])("no approval lets %j past the sandbox, since what it runs can change", async (command) => {
  const { run, root } = machine(["planted/HEAD"]);
  const { verdict, grant } = await run(command, { grants: [`leave-sandbox\n${command}\n${root}`] });
  expect([verdict, grant]).toEqual(["ask", undefined]);
});

test("an approval for a protected path does not open it to other command lines", async () => {
  const { run, file } = machine();
  const asked = [await run("git branch -m trunk"), await file("write", ".git/config")];
  const grants = asked.map(({ grant }) => grant.id);
  expect((await run("git config core.fsmonitor ./x.sh", { grants })).verdict).toBe("ask");
});

test("an approval does not lift a refusal", async () => {
  const { run } = machine();
  const grants = [(await run("git push")).grant?.id ?? ""];
  expect((await run("git push", { grants, preset: "ask" })).verdict).toBe("deny");
  expect((await run("git push", { grants, rules: { deny: ["run:git push"] } })).verdict).toBe("deny");
});
