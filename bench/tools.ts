import { type Case, CHATMD_AND_FLOOR, floorPlus, interleave, median, times, within } from "./measure.ts";
import { needingGnuTime, peakMegabytes, WITH_PEAK_MEMORY } from "./memory.ts";
import { assertResults, callsInTurn, gapsOf } from "./model.ts";
import { FILLER, pathInTree } from "./samples.ts";

const search: Case = async (rig) => {
  const files = Object.fromEntries(times(50_000, (index) => [pathInTree(index), FILLER]));
  files[pathInTree(31_415)] += "const needle = 31415;\n";
  const job = { folder: rig.workspace(files), script: callsInTurn("search_files", [{ query: "needle" }]) };
  const medians = await interleave(CHATMD_AND_FLOOR, 7, async (contender) => {
    const { exchanges } = await rig.run(contender, job);
    assertResults(exchanges, [`${pathInTree(31_415)}:26:const needle`]);
    return median(gapsOf(exchanges));
  });
  return [{ name: "A search of 50,000 files, ms", figures: medians(Number), target: within(1.3, "floor") }];
};

const command: Case = async (rig) => {
  const folder = rig.workspace({ "step.sh": 'echo "step $1 ran"\n' });
  // The default preset lets a script run unasked only in the sandbox, so its output shows that it was in one.
  if (JSON.parse(rig.chatmd(folder, ["explain", "--json", "sh step.sh"])).verdict !== "allow")
    return { skipped: "This machine has no sandbox." };
  const inputs = times(20, (step) => ({ command: `sh step.sh ${step}` }));
  const outputs = times(inputs.length, (step) => `step ${step} ran`);
  const medians = await interleave(CHATMD_AND_FLOOR, 5, async (contender) => {
    const { exchanges } = await rig.run(contender, { folder, script: callsInTurn("run_command", inputs) });
    assertResults(exchanges, outputs);
    return gapsOf(exchanges);
  });
  return [
    { name: "A sandboxed command, ms", figures: medians(median), target: floorPlus(25) },
    { name: "The first one of a process, ms", figures: medians(([first]) => first ?? Number.NaN) },
  ];
};

const output: Case = async (rig) => {
  const folder = rig.workspace({
    "print.sh": 'yes "A line of a long build log, of the usual width." | head -c "$1" && echo "printed $1"\n',
  });
  // Both sides are the product: its floor is itself, with a small output.
  const medians = await interleave(CHATMD_AND_FLOOR, 3, async (side) => {
    const bytes = side === "floor" ? 1000 : 600_000_000;
    const script = callsInTurn("run_command", [{ command: `sh print.sh ${bytes}` }]);
    const flags = ["--preset", "autopilot"];
    const run = await rig.run("chatmd", { folder, script, flags, wrapper: WITH_PEAK_MEMORY });
    assertResults(run.exchanges, [`printed ${bytes}`]);
    return peakMegabytes(run);
  });
  const name = "Peak memory with 600 MB of output (floor: 1 KB), MB";
  return [{ name, figures: medians(Number), target: within(1.5, "floor") }];
};

export const toolCases = { search, command, output: needingGnuTime(output) };
