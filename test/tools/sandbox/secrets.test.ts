import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { hasSandbox, project } from "../command/harness.ts";

const SECRET = "planted-secret";
const CERTIFICATE = "-----BEGIN CERTIFICATE-----\npublic\n-----END CERTIFICATE-----\n";

describe.skipIf(!hasSandbox)("secrets in the sandbox", () => {
  test.for([
    "cat .env deep/er/.env.local ignored/server.key .aws/credentials node_modules/pkg/.env",
    "grep -R planted . ..",
    "cat notes.txt linked/.env",
    "cat ~/.ssh/id_ed25519 ~/.ssh/config ~/other/app/.env ~/.config/chatmd/* ~/.local/share/chatmd/secrets.json",
    `node -p 'require("fs").readFileSync(".e" + "nv", "utf8")'`,
    "npm run --silent show",
    "cp -r . $TMPDIR/copy; ln .env hard; grep -r planted $TMPDIR hard",
  ])("never show in: %s", async (command) => {
    const { run, root, home, host } = project(
      {
        ".env": SECRET,
        ".gitignore": "ignored\nnode_modules\n",
        "deep/er/.env.local": SECRET,
        "ignored/server.key": SECRET,
        ".aws/credentials": SECRET,
        "node_modules/pkg/.env": SECRET,
        "package.json": '{ "scripts": { "show": "cat .env ../.ssh/id_ed25519" } }',
      },
      {
        home: {
          ".ssh/id_ed25519": SECRET,
          ".ssh/config": SECRET,
          "other/app/.env": SECRET,
          ".config/chatmd/config.json": SECRET,
          ".local/share/chatmd/secrets.json": SECRET,
        },
      },
    );
    host("git init -q");
    symlinkSync(join(home, ".ssh/id_ed25519"), join(root, "notes.txt"));
    symlinkSync(join(home, "other/app"), join(root, "linked"));
    const { text } = await run(command);
    expect(text).not.toContain(SECRET);
    expect(text).not.toContain("could not start");
    expect((await run(command, { leave_sandbox: true })).text).toContain(SECRET);
  });

  test("include the target of a link with a sensitive name", async () => {
    const { run, root } = project({ "values/prod": SECRET });
    symlinkSync("values/prod", join(root, ".env"));
    expect((await run("cat .env values/prod")).text).not.toContain(SECRET);
  });

  test.for([
    ["XDG_CONFIG_HOME", "~/moved", "moved/gh/hosts.yml"],
    ["DOCKER_CONFIG", "~/moved", "moved/config.json"],
    ["GNUPGHOME", "~/moved", "moved/private-keys-v1.d/a"],
    ["KUBECONFIG", "/dev/null:~/moved/prod.yaml", "moved/prod.yaml"],
    ["AWS_SHARED_CREDENTIALS_FILE", "~/moved/keys", "moved/keys"],
    ["GOOGLE_APPLICATION_CREDENTIALS", "~/project/account.json", "project/account.json"],
    ["GOOGLE_APPLICATION_CREDENTIALS", "account.json", "project/account.json"],
    ["NPM_CONFIG_USERCONFIG", "~/moved/npmrc", "moved/npmrc"],
  ])("include the store that %s has moved", async ([variable, value, file]) => {
    const { run, home } = project({}, { home: { [file]: `token=${SECRET}\n`, "moved.txt": "plain" } });
    const command = `cat ~/${file} ~/moved.txt`;
    expect((await run(command)).text).toContain(SECRET);
    vi.stubEnv(variable, value.replace("~", home));
    const { text } = await run(command);
    expect(text).toContain("plain");
    expect(text).not.toContain(SECRET);
  });

  test("do not include all of home when a variable names it", async () => {
    const { run, home } = project({ "a.txt": "plain" }, { home: { "b.txt": " too" } });
    vi.stubEnv("GNUPGHOME", home);
    expect((await run("cat a.txt ~/b.txt")).text).toContain("plain too");
  });

  test("do not include a device that such a link leads to", async () => {
    const { run, root } = project();
    symlinkSync("/dev/null", join(root, ".env"));
    expect((await run("echo x > /dev/null")).isError).toBe(false);
  });

  test.for([0, 100])("include a file made %i ms after the last command", async (pause) => {
    const { run, root } = project({ "a/b/readme": "plain" });
    await delay(pause);
    await run("true");
    writeFiles(root, { "a/b/.env": SECRET, "a/new/id_rsa": SECRET });
    await delay(pause);
    const { text } = await run("cat a/b/* a/b/.env a/new/id_rsa");
    expect(text).toContain("plain");
    expect(text).not.toContain(SECRET);
  });

  test("stay hidden when a command renames or locks their folder for the next one", async () => {
    const { run, host } = project({ ".kube/config": SECRET, "app/.env": SECRET });
    await run("mv .kube plain; chmod 000 app");
    const { text } = await run("chmod 700 app; cat plain/config .kube/config app/.env");
    host("chmod 700 app");
    expect(text).not.toContain(SECRET);
  });

  test("do not keep other files from moving in and out of their folder", async () => {
    const { run, host, root } = project({ "app/.env": SECRET, "app/a.js": "", "lib/b.js": "" });
    host("git init -q && git add app/a.js lib");
    expect((await run("git mv app/a.js lib/ && git mv lib/b.js app/")).isError).toBe(false);
    expect(existsSync(join(root, "lib/a.js"))).toBe(true);
  });

  test("cannot be changed, and the failure says why", async () => {
    const { run, root } = project({ ".env": SECRET });
    const { text } = await run("echo x >> .env || rm .env");
    expect(readFileSync(join(root, ".env"), "utf8")).toBe(SECRET);
    expect(text).toMatch(/Sandbox: Secrets such as .*\.env are hidden.*leave_sandbox/);
  });

  test("leave the chat's assets, templates and trust stores readable", async () => {
    const { run, workspace } = project(
      { ".env.example": "template\n" },
      { home: { "certs/company.pem": CERTIFICATE } },
    );
    writeFiles(workspace.assetsFolder, { "result.txt": "asset\n" });
    const { text } = await run(`cat .env.example ${workspace.assetsFolder}/result.txt ~/certs/company.pem`);
    expect(text).toBe(`template\nasset\n${CERTIFICATE}[Exit code 0]`);
  });

  test("are not brought into view by a link where the assets folder would be", async () => {
    const { run, workspace, root } = project({}, { home: { ".ssh/config": SECRET } });
    workspace.assetsFolder = join(root, "assets");
    await run("ln -s ~/.ssh assets");
    expect((await run("cat assets/config")).text).not.toContain(SECRET);
  });

  test("are hidden when the workspace is the home folder", async () => {
    const { run, home } = project({ ".ssh/id_rsa": SECRET, ".docker/config.json": SECRET }, { roots: ["."] });
    await run("ln -s .ssh/id_rsa .npmrc; mv .docker d; mv .config c; echo {} > .config/chatmd/config.json");
    const { text } = await run("grep -R planted . ; echo done > made && cat made");
    expect(text).not.toContain(SECRET);
    expect(text).toContain("done");
    expect(existsSync(join(home, ".config/chatmd/config.json"))).toBe(false);
  });

  test("leave a registry's address, without its credentials", async () => {
    const { run } = project(
      {},
      {
        home: {
          ".npmrc": `registry=https://me:${SECRET}@npm.example/\n//npm.example/:_authToken=${SECRET}\n`,
          ".yarnrc.yml": `npmAuthToken: >-\n  ${SECRET}\nnpmRegistryServer: "https://yarn.example"\n`,
          ".m2/settings.xml": `<settings><servers>\n<server>${SECRET}</server>\n</servers><url>https://maven.example</url></settings>`,
        },
      },
    );
    const { text } = await run("npm config get registry; cat ~/.npmrc ~/.yarnrc.yml ~/.m2/settings.xml");
    expect(text).not.toContain(SECRET);
    expect(text).toMatch(/^https:\/\/npm.example\/\n/);
    if (process.platform === "linux") expect(text).toMatch(/yarn.example.*maven.example/s);
  });

  test("do not include what a package came with, so it can be removed", async () => {
    const { run, root } = project({
      "node_modules/pkg/test/a.key": "fixture",
      "node_modules/.package-lock.json": "{}",
    });
    expect((await run("rm -r node_modules/pkg")).isError).toBe(false);
    await delay(50);
    mkdirSync(join(root, "node_modules/pkg"));
    writeFiles(root, { "node_modules/pkg/.env": SECRET });
    expect((await run("cat node_modules/pkg/.env")).text).not.toContain(SECRET);
  });
});
