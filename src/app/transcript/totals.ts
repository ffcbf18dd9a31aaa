import { lastTodos } from "../../agent/todos.ts";
import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { currentTask, taskBlocks } from "../../chat/tasks.ts";
import { inContext, type Turn } from "../../chat/turns.ts";
import { clip } from "../../common/clip.ts";
import { asString } from "../../common/json.ts";
import { nameKey } from "../../tools/skills/skill.ts";
import { titleOf, usageOf } from "../history/facts.ts";
import type { TotalUsage } from "../history/view.ts";
import { skillsRead } from "../skills/skills-read.ts";
import { blocksOf, readMessage } from "./turn-view.ts";
import type { ReplyTotal, Work } from "./view.ts";

/** How much of a task or sub-task the sidebar shows. */
export const TASK_LENGTH = 300;

/** What a chat adds up to, from its top down to some turn. */
export interface ChatTotals extends Pick<Work, "task" | "todos"> {
  readonly title: string;
  readonly usage: TotalUsage;
  /** Unknown from a summary until the next reply. */
  readonly context?: number;
}

/** `part` holds whole turns. It reads nothing of those `above`. */
export function chatTotalsOf(part: Chat, above?: ChatTotals): ChatTotals {
  const { summary, blocks } = inContext(part);
  const last = blocks.findLast((block) => block.role === "assistant" && bodyOf(block).note.in);
  const request = last && usageOf({ blocks: [last] });
  const earlier = summary ? undefined : above?.context;
  return {
    title: above?.title || titleOf(part),
    usage: addUsage(usageOf(part), above?.usage),
    context: request ? request.input + request.output : earlier,
    task: taskOf(part, above?.task),
    todos: lastTodos(part) ?? above?.todos ?? [],
  };
}

/** Of the model's turns in a row, which go on from those `above`. */
export function replyTotalOf(reply: readonly Turn[], above?: ReplyTotal): ReplyTotal {
  const blocks = reply.flatMap(blocksOf);
  const skills = [...(above?.skills ?? []), ...skillsRead(blocks)];
  return {
    usage: addUsage(usageOf({ blocks }), above?.usage),
    model: reply.map(({ block }) => asString(bodyOf(block).note.model)).findLast(Boolean) ?? above?.model,
    skills: [...new Map(skills.map((name) => [nameKey(name), name])).values()],
  };
}

export function addUsage(usage: TotalUsage, other: TotalUsage | undefined): TotalUsage {
  const sum = (key: keyof TotalUsage): number => (usage[key] ?? 0) + (other?.[key] ?? 0);
  const cost = sum("cost") || undefined;
  return {
    input: sum("input"),
    cached: sum("cached"),
    output: sum("output"),
    reasoning: sum("reasoning"),
    cost,
  };
}

function taskOf(part: Chat, above: Work["task"]): Work["task"] {
  const read = (block: Block): string => clip(readMessage(block).text || readProse(block), TASK_LENGTH);
  const task = currentTask(part, read);
  const first = taskBlocks(part).find((block) => block.role === "user" && !isBlank(block));
  if (!task || !first) return above;
  const joins = above && bodyOf(first).note.steer;
  return joins ? { text: above.text, steers: [...above.steers, task.text, ...task.steers] } : task;
}
