import { dirname, relative, sep } from "node:path";
import { markWaiting, settleStarted } from "../agent/answer-calls.ts";
import type { RunOutcome } from "../agent/events.ts";
import { LiveChat } from "../agent/live-chat.ts";
import { runSteps } from "../agent/loop.ts";
import { putBack } from "../agent/recover.ts";
import { appendBlock, userBody } from "../chat/blocks.ts";
import { nextStep } from "../chat/next-step.ts";
import { sliceChat } from "../chat/parse.ts";
import { missingUserMarker, setPreambleValue } from "../chat/preamble.ts";
import { isPreambleKey } from "../config/preamble.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { stateFolder } from "../storage/chat-folders.ts";
import { Journal } from "../storage/journal.ts";
import { lockChat } from "../storage/lock.ts";
import { realPath } from "../storage/real-path.ts";
import type { RunOptions } from "./engine.ts";
import type { Host } from "./host.ts";
import { meansFor } from "./means.ts";
import type { Services } from "./services.ts";
import { assess } from "./situation.ts";
import { strings } from "./strings.ts";

/** One run, from taking the lock to the last save. */
export async function runChat(
  host: Host,
  services: Services,
  file: ChatFile,
  options: RunOptions,
): Promise<RunOutcome> {
  const { signal, onEvent: emit, resume = false } = options;
  const chatPath = realPath(file.path);
  const unlock = lockChat(chatPath);
  let journal: Journal | undefined;
  let settled = false;
  try {
    journal = new Journal(stateFolder(chatPath));
    const live = new LiveChat(file, journal);
    let saves = true;
    try {
      await recover(live, journal, options);
      await addInput(live, chatPath, options);
      if (nextStep(live.chat, resume).kind === "idle") return "idle";
      const situation = await assess(host, services, chatPath, live.chat, { ...options, dry: false });
      saves = situation.settings.autoSaveAfterStreaming;
      // A failure shows when the last save meets it again.
      const saveSoon = (): void => void (saves && live.save().catch(() => {}));
      const run = { ...(await meansFor(situation)), live, journal, signal, emit };
      saveSoon();
      return await runSteps(run, resume, saveSoon);
    } catch (error) {
      if (signal.aborted) return "cancelled";
      throw error;
    } finally {
      if (saves) await live.save();
      settled = !live.lostWrite;
    }
  } finally {
    journal?.close(settled ? "discard" : "keep");
    file.close();
    unlock();
  }
}

async function recover(
  live: LiveChat,
  { leftovers }: Journal,
  { signal, onEvent: emit }: RunOptions,
): Promise<void> {
  await putBack(live, leftovers.passages, emit);
  await settleStarted({ live, signal, emit }, leftovers.started);
}

/** Written before anything else can fail, so that a wrong setting loses no message. */
async function addInput(live: LiveChat, chatPath: string, options: RunOptions): Promise<void> {
  await live.change((chat) => missingUserMarker(chat, isPreambleKey));
  if (options.executePlan)
    await live.change((chat) => setPreambleValue(sliceChat(chat, 0, chat.length), "mode", "agent"));
  const message =
    options.message ?? (options.executePlan ? { text: strings.runThePlan, attachments: [] } : undefined);
  if (!message) return live.change(markWaiting);
  const links = message.attachments.map((path) => relative(dirname(chatPath), path).replaceAll(sep, "/"));
  await live.change((chat) => appendBlock(chat, "user", userBody(message.text, links)));
}
