import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { machine } from "./support.ts";

const TABLE = readFileSync(new URL("commands.txt", import.meta.url), "utf8")
  .split(/^\[([a-z-]+)\]$/m)
  .slice(1)
  .flatMap((body, index, pieces) => {
    if (index % 2 === 0) return [];
    const commands = body.trim().split(/\n(?!\t)/);
    return commands.map((command) => ({
      label: pieces[index - 1],
      command: command.replaceAll("\n\t", "\n"),
    }));
  });

describe("the model-labelled table", () => {
  test("is large", () => expect(TABLE.length).toBeGreaterThan(250));

  test.each([...new Set(TABLE.map(({ label }) => label))])("%s", async (wanted) => {
    const { explain } = machine();
    for (const { command } of TABLE.filter(({ label }) => label === wanted)) {
      const { class: found, verdict } = await explain(command);
      const reachesOut = /^(docker|gh|git fetch|git clone) /.test(command);
      expect.soft(found, command).toBe(wanted);
      expect
        .soft(verdict === "allow", command)
        .toBe(wanted === "read-only" || (wanted === "normal" && !reachesOut));
    }
  });
});

describe("with no sandbox", () => {
  const classesOf = async (commands: string[], files?: string[]) => {
    const { explain } = machine(files);
    const classes = await Promise.all(
      commands.map(async (command) => (await explain(command, { sandbox: false })).class),
    );
    return Object.fromEntries(commands.map((command, index) => [command, classes[index]]));
  };
  const all = (commands: string[], name: string) =>
    Object.fromEntries(commands.map((command) => [command, name]));

  test("what could read a file without naming it is not read-only", async () => {
    const commands = [
      "grep -r KEY .",
      "grep -inR KEY",
      "grep --recur KEY",
      "grep -d recurse KEY .",
      "rg KEY",
      "cat src/*",
      "for f in src/*; do cat $f; done",
      "cat $(ls -A)",
      "ls -A | xargs cat",
      "find . -type f -exec cat {} +",
      "diff -N . src",
      "git diff --no-index . src",
      "git diff . /tmp",
      "git grep --untracked KEY",
      "git grep --no-index KEY",
      "sort --files0-from=list",
      "wc --files0-from list",
      "md5sum -c list",
      "file -f list",
      'awk \'BEGIN { getline x < ".e" "nv"; print x }\'',
      "awk 'BEGIN { ARGV[1] = \"x\"; ARGC = 2 } 1'",
      "awk -f script.awk README.md",
      "sed -f script.sed README.md",
      "jq -n 'import \"a\" as $a; $a'",
      `cat \${X:-README.md}`,
      "grep KEY --lab -m .env",
      "grep --binary-f -- -r KEY",
      "jq -R -L --arg . .env",
      "date -I --file=list",
      "ps -auxe",
      "cat .en{u..w}",
    ];
    expect(await classesOf(commands)).toEqual(all(commands, "normal"));
  });

  test("what could run or go somewhere unseen is not read-only", async () => {
    const commands = [
      "cd missing/a; cat ../../notes.txt",
      "false && cd src; cat ../notes.txt",
      "false && cd src || cat ../notes.txt",
      "cd src < missing; cat ../notes.txt",
      "if false; then cd src; fi; cat ../notes.txt",
      "for f in src; do sh -c 'cat $f/etc/hosts'; done",
      "for PATH in .; do ls; done",
      "for x in 'a[$(id)]'; do echo $((x)); done",
      `for x in '$(id)'; do echo \${x@P}; done`,
      "printf %n PATH",
      "sed -e p --expr 'w x' README.md",
      "git diff --src-prefix -- --output=x",
      "git stash -m list",
      "xargs -iE ./x ls",
      "sh -c 'ls &>/dev/null ./x'",
      "echo x 3<README.md >/dev/fd/3",
      "echo x <README.md 1>&0 >/dev/stdout",
      "echo x > -",
      "[[ 'a[$(id)]' -eq 1 ]]",
      "test -v 'a[$(id)]'",
      "printf -v PATH .",
      "find src/* -name x",
      "bash --rcfile x -ic ls",
      "sed 's/[/]/;s/w x;/' README.md",
      "git -C planted status",
      "cd planted/refs && git log",
    ];
    expect(await classesOf(commands, ["planted/HEAD", "planted/config", "planted/refs/x"])).toEqual(
      all(commands, "normal"),
    );
  });

  test("a glob that matches a sensitive file takes that row", async () => {
    const commands = ["cat .e*", "cat .??v", "head certs/*", "cat */inno*", "cp .[a-z]* src"];
    expect(await classesOf(commands)).toEqual(all(commands, "sensitive"));
  });

  test("plain reading still asks nothing", async () => {
    const commands = [
      "ls -laR",
      "ls certs/*",
      "cat README.md | head",
      "grep -n TODO src/a.ts",
      "find . -name '*.ts'",
      "cd src && git status && git diff main HEAD",
      "git grep TODO",
      "sed -n 1,5p README.md",
      "diff src/a.ts src/b.ts",
    ];
    expect(await classesOf(commands)).toEqual(all(commands, "read-only"));
  });
});

test("a workspace in the temp folder is still left by `..` and by links", async () => {
  const { explain, top } = machine();
  const choices = { tempFolders: [top], home: "/nowhere" };
  expect((await explain("cat ../notes.txt", choices)).class).toBe("dangerous");
  expect((await explain("cat away/x.txt", choices)).class).toBe("dangerous");
  expect((await explain(`cat ${top}/temp/x`, choices)).class).toBe("read-only");
});

test("the chat's assets can be read by a command, but not written", async () => {
  const { explain, top } = machine();
  const choices = { tempFolders: [] };
  expect((await explain(`cat ${top}/data/assets/r.txt`, choices)).class).toBe("read-only");
  expect((await explain(`rm ${top}/data/assets/r.txt`, choices)).class).toBe("dangerous");
  expect((await explain(`cat ${top}/data/keys.json`, choices)).class).toBe("sensitive");
});
