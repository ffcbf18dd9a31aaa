import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type Case, CHATMD_AND_FLOOR, floorPlus, interleave, median, now, times, within } from "./measure.ts";
import { assertResults, callsInTurn, gapsOf } from "./model.ts";
import { FILLER, pathInTree } from "./samples.ts";

export const checkpoint: Case = async (rig) => {
  const folder = rig.workspace(
    Object.fromEntries(times(50_000, (index) => [pathInTree(index), `// ${index}\n${FILLER}`])),
  );
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: folder, stdio: "ignore" });
  git("add", ".");
  const settings = ["user.name=Bench", "user.email=bench@example.com", "gc.auto=0"];
  git(...settings.flatMap((setting) => ["-c", setting]), "commit", "-m", "All");

  /** The time of the command's step, and from the last reply to the exit. */
  async function run(command: string): Promise<{ step: number; end: number; stderr: string }> {
    const script = callsInTurn("run_command", [{ command }]);
    const { exchanges, firstRequestMs, totalMs, stderr } = await rig.run("chatmd", {
      folder,
      script,
      flags: ["--preset", "autopilot"],
    });
    const step = median(gapsOf(exchanges));
    return { step, end: totalMs - firstRequestMs - step, stderr };
  }

  // A checkpoint's cost is what a command that writes takes beyond one that only reads.
  async function checkpoints(): Promise<{ opening: number; closing: number }> {
    const reading = await run("echo more");
    const writing = await run(`echo more >> ${pathInTree(7)}; mkdir -p package0`);
    assert.match(writing.stderr, /1 file changed, \+1 −0/);
    return { opening: writing.step - reading.step, closing: writing.end - reading.end };
  }

  const first = await checkpoints();
  const later = await interleave(CHATMD_AND_FLOOR, 7, async (side) => {
    if (side === "chatmd") return checkpoints();
    const began = now();
    git("status", "--porcelain");
    return { opening: now() - began, closing: now() - began };
  });

  const small = rig.workspace({ [pathInTree(1)]: `// 1\n${FILLER}` });
  const reads = await interleave(CHATMD_AND_FLOOR, 7, async (side) => {
    const script = callsInTurn("read_file", [{ path: pathInTree(1) }]);
    const done = await rig.run("chatmd", { folder: side === "chatmd" ? folder : small, script });
    assertResults(done.exchanges, ["// 1"]);
    return done.totalMs;
  });
  return [
    { name: "The first checkpoint of 50,000 files, ms", figures: { chatmd: first.opening } },
    {
      name: "A later one, before a command (floor: `git status`), ms",
      figures: later(({ opening }) => opening),
      target: within(2, "floor"),
    },
    {
      name: "The one that ends the run, ms",
      figures: later(({ closing }) => closing),
      target: within(2, "floor"),
    },
    {
      name: "A run that only reads there (floor: in 1 file), ms",
      figures: reads(Number),
      target: floorPlus(5),
    },
  ];
};
