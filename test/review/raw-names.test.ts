import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { undo } from "../../src/app/review/review.ts";
import { opaque, reviewProject } from "./support.ts";

/** 中 and 文 in GBK. Node reads both as the same two U+FFFD. */
const NAMES = String.raw`z=$(printf '\326\320'); w=$(printf '\316\304')`;

// Other systems refuse such names.
test.runIf(process.platform === "linux")(
  "names that are not UTF-8 are listed, undone and rewound",
  async () => {
    const project = await reviewProject();
    const run = (script: string) =>
      execSync(`${NAMES}; ${script}`, { cwd: project.root, encoding: "latin1" });
    const tree = () => run("find 𠂀 -printf '%p %m %l\\n' | LC_ALL=C sort; grep -r . 𠂀 | LC_ALL=C sort");
    run("mkdir 𠂀; cd 𠂀; mkdir $z.d; echo '*.log' > $z.d/.gitignore; ln -s $z $w.link");
    run("cd 𠂀; for f in $z $w \ufffd $z.d/a $z.d/a.log; do echo old > $f; done");
    const before = tree();
    await project.turn(
      "Go",
      opaque(`${NAMES}; cd 𠂀; sed -i s/old/new/ $z; echo new >> $w; rm $w.link; mv $z.d $w.d`),
    );
    const [after, changes] = [tree(), await project.changes()];
    expect(changes.map(({ shown }) => shown.replace("𠂀/", "").replaceAll("\\", " "))).toEqual([
      ...[" 316 304", " 316 304.d/.gitignore", " 316 304.d/a", " 316 304.link"],
      ...[" 326 320", " 326 320.d/.gitignore", " 326 320.d/a"],
    ]);

    expect((await project.rewind(1)).faults).toEqual([]);
    expect(tree()).toBe(before);
    await project.undoRewind();
    expect(tree()).toBe(after);

    await undo(project.host, project.path, { files: changes.slice(0, 1) });
    expect(run("cat 𠂀/$w 𠂀/$z")).toBe("old\nnew\n");
    expect(project.text()).toContain(String.raw`- 𠂀/\316\304`);
    expect([project.warnings(), project.text().includes("\ufffd")]).toEqual([[], false]);
  },
);
