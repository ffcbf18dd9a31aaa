import assert from "node:assert/strict";
import {
  atMost,
  both,
  type Case,
  CHATMD_AND_FLOOR,
  either,
  type Figures,
  interleave,
  median,
  times,
  within,
} from "./measure.ts";
import { needingGnuTime, peakMegabytes, WITH_PEAK_MEMORY } from "./memory.ts";
import { assertResults, callsInTurn, DONE, gapsOf, lastBody, says } from "./model.ts";
import { countTokens } from "./peers.ts";
import type { Rig, Run } from "./rig.ts";
import { chatOf, questionsIn, sourceFiles } from "./samples.ts";

const ALL = ["chatmd", "floor", "pi"] as const;
const HALF_OF_PI = within(0.5, "pi");

const start: Case = async (rig) => {
  const folder = rig.workspace();
  const medians = await interleave(ALL, 15, async (contender) => {
    const { stdout, firstRequestMs } = await rig.run(contender, { folder, script: [DONE] });
    assert.equal(stdout.trim(), "Done.");
    return firstRequestMs;
  });
  const target = both(within(1.5, "floor"), HALF_OF_PI);
  return [{ name: "Start to first request, ms", figures: medians(Number), target }];
};

function hundredReads(rig: Rig, wrapper?: string[]): (contender: keyof Figures) => Promise<Run> {
  const { files, paths, lastLines } = sourceFiles(100);
  const folder = rig.workspace(files);
  const inputs = paths.map((path) => ({ path }));
  return async (contender) => {
    const script = callsInTurn(contender === "pi" ? "read" : "read_file", inputs);
    const run = await rig.run(contender, { folder, script, wrapper });
    assertResults(run.exchanges, lastLines);
    return run;
  };
}

const steps: Case = async (rig) => {
  const read = hundredReads(rig);
  const medians = await interleave(ALL, 5, async (contender) => {
    const { exchanges, totalMs } = await read(contender);
    return { gapMs: median(gapsOf(exchanges)), totalMs };
  });
  return [
    { name: "Gap between tool steps, ms", figures: medians((run) => run.gapMs), target: HALF_OF_PI },
    { name: "100 steps that read 4 KB, ms", figures: medians((run) => run.totalMs), target: HALF_OF_PI },
  ];
};

const memory: Case = async (rig) => {
  const read = hundredReads(rig, WITH_PEAK_MEMORY);
  const medians = await interleave(ALL, 3, async (contender) => peakMegabytes(await read(contender)));
  return [{ name: "Peak memory in those steps, MB", figures: medians(Number), target: HALF_OF_PI }];
};

const deltas: Case = async (rig) => {
  const words = times(50_000, (index) => `word${index}${index % 12 === 11 ? "\n" : " "}`);
  const job = { folder: rig.workspace(), script: [says(words)] };
  const medians = await interleave(ALL, 5, async (contender) => {
    const { stdout, totalMs } = await rig.run(contender, job);
    assert(stdout.trim() === words.join("").trim(), `${contender} did not print the whole reply.`);
    return totalMs;
  });
  const target = either(HALF_OF_PI, within(1.15, "floor"));
  return [{ name: "A reply of 50,000 deltas, ms", figures: medians(Number), target }];
};

const longChat: Case = async (rig) => {
  const job = { folder: rig.workspace(), script: [DONE], chat: `${chatOf(10_000_000)}Go\n` };
  const medians = await interleave(CHATMD_AND_FLOOR, 7, async (contender) => {
    const { exchanges, firstRequestMs } = await rig.run(contender, job);
    assert.equal(questionsIn(lastBody(exchanges)), questionsIn(job.chat), "Turns were left out.");
    return firstRequestMs;
  });
  const name = "Start to first request in a 10 MB chat, ms";
  return [{ name, figures: medians(Number), target: within(2, "floor") }];
};

const tokens: Case = async (rig) => {
  const folder = rig.workspace();
  async function count(contender: keyof Figures, hasTools: boolean, flags?: string[]): Promise<number> {
    const body = lastBody((await rig.run(contender, { folder, script: [DONE], flags })).exchanges);
    assert.equal("tools" in JSON.parse(body), hasTools, "The request is not of that mode.");
    return countTokens(body);
  }
  const agent = { chatmd: await count("chatmd", true), pi: await count("pi", true) };
  const chat = { chatmd: await count("chatmd", false, ["--mode", "chat"]) };
  return [
    { name: "Tokens in the first request, Agent mode", figures: agent, target: atMost(2000) },
    { name: "Tokens in the first request, Chat mode", figures: chat, target: atMost(300) },
  ];
};

export const terminalCases = {
  start,
  steps,
  memory: needingGnuTime(memory),
  deltas,
  "long-chat": longChat,
  tokens,
};
