import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import type { RunEvent, RunOutcome } from "../../agent/events.ts";
import { Guards } from "../../agent/guards.ts";
import { userBlock } from "../../chat/blocks.ts";
import { linkTo } from "../../chat/links.ts";
import { parseChat } from "../../chat/parse.ts";
import { showBlock } from "../../chat/show.ts";
import { failureMessage, messageOf } from "../../common/failure.ts";
import { relativeLink } from "../../common/paths.ts";
import type { ChatFile } from "../../storage/chat-file.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { diskChatFile } from "../../storage/disk-file.ts";
import type { SubTask } from "../../storage/journal.ts";
import { defineTool } from "../../tools/define-tool.ts";
import type { CallContext, Tool, ToolOutput } from "../../tools/tool.ts";
import type { RunContext } from "../run-context.ts";
import { withInheritedPreamble } from "./inherit.ts";

const UNFINISHED: Readonly<Record<RunOutcome, string | undefined>> = {
  done: undefined,
  unfinished: "its last reply was cut off, declined or malformed",
  idle: undefined,
  cancelled: "it was cancelled",
  edited: "the user edited it",
  paused: "it reached a limit, or kept failing",
};

export function delegateTool(context: RunContext, assetsFolder: string): Tool {
  return defineTool({
    name: "delegate",
    description:
      "Give a large, self-contained sub-task to a fresh agent, and get its final report. It sees only the task, so say all that it needs and what to report. Calls in one reply run in parallel: keep them to different files.",
    readOnly: false,
    independent: true,
    schema: v.object({
      task: v.pipe(v.string(), v.minLength(1)),
      read_only: v.optional(v.boolean()),
    }),
    prepare({ task, read_only }) {
      const path = join(assetsFolder, `task-${timeStampedName()}.chat.md`);
      const subTask = { path, link: relativeLink(context.chatPath, path) };
      return {
        effects: [{ kind: "delegate" }],
        summary: `delegate ${task}`,
        subTask,
        run: (call) => runSubTask(context, subTask, task, read_only, call),
      };
    },
  });
}

async function runSubTask(
  parent: RunContext,
  { path, link }: SubTask,
  task: string,
  readOnly: boolean | undefined,
  { signal, progress, inbox }: CallContext,
): Promise<ToolOutput> {
  const { host, chatPath, chatSettings, model, preset, checkpoints, emit } = parent;
  const mode = readOnly ? "plan" : parent.mode;
  mkdirSync(dirname(path), { recursive: true });
  const text = userBlock(task, { parent: relativeLink(path, chatPath) });
  writeFileSync(path, withInheritedPreamble(text, { ...chatSettings, mode }), { flag: "wx" });
  emit({ type: "delegated", path, task });

  const guards = new Guards({}, parent.guards);
  const onEvent = (event: RunEvent): void => {
    if (event.type === "call") progress(`→ ${event.summary.split("\n", 1)[0]}\n`);
    if (event.type === "warning") emit(event);
  };
  const file = (): ChatFile => host.chatFile?.(path) ?? diskChatFile(path);
  const whyUnfinished = (outcome: RunOutcome): string | undefined =>
    outcome === "paused" && inbox?.steered.aborted ? "the user sent you a new message" : UNFINISHED[outcome];
  const trouble = await parent
    .runChat(file(), {
      signal,
      onEvent,
      mode,
      preset,
      model,
      parent: { chatPath, guards, inbox, checkpoints },
    })
    .then(whyUnfinished, messageOf);

  const replies = replyTexts(file());
  // Earlier words tell how far an unfinished one came, but are no report.
  const words = trouble ? replies.findLast(Boolean) : replies.at(-1);
  const lines = [
    trouble && `Error: the sub-task did not finish: ${trouble}`,
    words,
    !trouble && !words && "Error: the sub-task ended with no report. Check what it did before you repeat it.",
    `Its chat: ${linkTo(link, "sub-task")}`,
  ];
  return {
    content: [{ type: "text", text: lines.filter(Boolean).join("\n\n") }],
    isError: !!trouble || !words,
    note: { chat: link, ...guards.spent },
  };
}

/** Not from the disk, since an editor may hold them unsaved. */
function replyTexts(file: ChatFile): string[] {
  try {
    const replies = parseChat(file.open(() => {})).blocks.filter(({ role }) => role === "assistant");
    return replies.map((reply) => showBlock(reply).text.trim());
  } catch (error) {
    // The person may have deleted it, and what it cost still counts.
    return [failureMessage(error)];
  } finally {
    file.close();
  }
}
