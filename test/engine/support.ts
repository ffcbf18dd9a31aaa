import { readFileSync } from "node:fs";
import { vi } from "vitest";
import { userBlock } from "../../src/chat/blocks.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, says } from "../support/model-server.ts";

export const ASKED = "# %% user\nPing\n\n# %% assistant\n";
export const COUNT = calls("run_command", { command: "echo x >> runs" });
export const WRITE = calls("write_file", { path: "a.txt", content: "A" });

export const queued = (text) =>
  `\n${userBlock(text, { queued: "later" })}\n# %% assistant\n<!-- chatmd waiting -->\n`;

export const soon = (check) => vi.waitFor(check, 10_000);

/** The text of the file that each of the run's warnings names. */
export const keptAside = (project) =>
  project.warnings().map((warning) => readFileSync(/\S+recovered\S+/.exec(warning)[0], "utf8"));

/** Runs under `ask`. `act` happens during each question, which is then answered with yes. */
export async function whileAsking(
  act,
  { script = [WRITE, says("Done.")], inBuffer = false, chat = ASKED } = {},
) {
  let questions = 0;
  const approve = async (_, signal) => {
    await act({ ...project, buffer, signal, question: ++questions });
    return { answer: "once" };
  };
  const project = await engineProject({ chat, script, approve });
  const buffer = bufferOver(project.path);
  const run = project.run({ preset: "ask", ...(inBuffer && { file: buffer }) });
  return { ...project, outcome: await run.catch((error) => error.message), resume: project.run };
}

export const READ_A =
  '<cmd:tool_call>\n<cmd:tool_name>read_file</cmd:tool_name>\n<cmd:param name="path">a.txt</cmd:param>\n</cmd:tool_call>';
