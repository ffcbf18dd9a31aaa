import assert from "node:assert/strict";
import { type Case, CHATMD_AND_FLOOR, floorPlus, interleave, median, times, within } from "./measure.ts";
import { needingGnuTime, peakMegabytes, WITH_PEAK_MEMORY } from "./memory.ts";
import { callsInTurn, DONE, gapsOf, lastBody, MODEL, textEvent } from "./model.ts";
import { sourceFiles } from "./samples.ts";

const WINDOW_TOKENS = 32_000;
/** Some of the replies are taken as summaries, so this leaves over 1,000 steps. */
const REPLIES = 1020;

/** The floor is ChatMD itself, over its first 100 steps. */
const thousandSteps: Case = async (rig) => {
  const { files, paths } = sourceFiles(100);
  const folder = rig.workspace(files);
  const small = {
    type: "openai",
    base_url: rig.model.url,
    model_name: MODEL.id,
    contextWindow: WINDOW_TOKENS,
  };
  const config = rig.workspace({ "chatmd/config.json": JSON.stringify({ "chatmd.apiConfigs": { small } }) });
  const medians = await interleave(CHATMD_AND_FLOOR, 3, async (contender) => {
    const inputs = times(contender === "chatmd" ? REPLIES : 100, (step) => ({ path: paths[step % 100] }));
    const script = callsInTurn("read_file", inputs).map((reply) =>
      Buffer.concat([Buffer.from(textEvent("Reading on.")), reply]),
    );
    const wrapper = ["env", `XDG_CONFIG_HOME=${config}`, ...WITH_PEAK_MEMORY];
    const run = await rig.run("chatmd", { folder, script, wrapper });
    for (const exchange of run.exchanges)
      assert(lastBody([exchange]).length < 4 * WINDOW_TOKENS, "A request is larger than the window.");
    return { gapMs: median(gapsOf(run.exchanges).slice(-100)), megabytes: peakMegabytes(run) };
  });
  return [
    {
      name: "Gap in the last 100 of 1,000 steps (floor: the first 100), ms",
      figures: medians((run) => run.gapMs),
      target: within(2, "floor"),
    },
    {
      name: "Peak memory in 1,000 steps (floor: 100), MB",
      figures: medians((run) => run.megabytes),
      target: within(1.5, "floor"),
    },
  ];
};

/** The floor is ChatMD itself, with no skills. */
const skills: Case = async (rig) => {
  const skill = (index: number): [string, string] => [
    `.agents/skills/skill-${index}/SKILL.md`,
    `---\nname: skill-${index}\ndescription: Use when doing task ${index}.\n---\n${"A step of the body.\n".repeat(300)}`,
  ];
  const folders = { chatmd: rig.workspace(Object.fromEntries(times(200, skill))), floor: rig.workspace() };
  const medians = await interleave(CHATMD_AND_FLOOR, 15, async (contender) => {
    const { exchanges, firstRequestMs } = await rig.run("chatmd", {
      folder: folders[contender],
      script: [DONE],
    });
    assert.equal(lastBody(exchanges).includes("task 199"), contender === "chatmd");
    assert(!lastBody(exchanges).includes("A step of the body"), "A body is in the request.");
    return firstRequestMs;
  });
  return [
    { name: "Start with 200 skills (floor: none), ms", figures: medians(Number), target: floorPlus(20) },
  ];
};

export const longWorkCases: Record<string, Case> = { "long-run": needingGnuTime(thousandSteps), skills };
