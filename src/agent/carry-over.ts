import { readProse } from "../chat/body.ts";
import type { Chat } from "../chat/parse.ts";
import { taskBlocks } from "../chat/tasks.ts";
import { pairResults, type Turn, turnsOf } from "../chat/turns.ts";
import { clip } from "../common/clip.ts";
import { tokensIn } from "../prompt/size.ts";
import { linksOf } from "../prompt/user-content.ts";
import { LOAD_SKILL } from "../tools/skills/load-skill.ts";
import type { Run } from "./run.ts";
import { textOf } from "./stored-results.ts";
import { formatTodos, todosOf } from "./todos.ts";

const LONGEST_QUOTE = 2000;
/** The share of a request that skills may take. */
const SKILLS_SHARE = 0.1;
const MOST_SKILL_TOKENS = 10_000;

/**
 * What must not depend on the model's care when the turns up to `last` become a summary: the task in the
 * user's own words, the skills that it follows, and the todos.
 */
export function carriedOver(run: Run, chat: Chat, last: Turn, room: number): string[] {
  const turns = turnsOf(taskBlocks(chat));
  const hidden = turns.slice(0, turns.findIndex(({ block }) => block === last.block) + 1);
  const messages = hidden.flatMap(({ block }) => (block.role === "user" ? block : []));
  const [request, ...steers] = messages.map(readProse);
  const skills = [...new Set(hidden.flatMap((turn) => skillsIn(run, turn)))];
  const skillTokens = Math.min(room * SKILLS_SHARE, MOST_SKILL_TOKENS) / skills.length;
  const todos = todosOf(chat);
  return [
    request && `The user's latest request:\n${clip(request, LONGEST_QUOTE)}`,
    steers.length > 0 && `They added:\n${clip(steers.join("\n\n"), LONGEST_QUOTE)}`,
    messages.some((block) => linksOf(block).length > 0) &&
      "The files linked there are no longer attached. Read them again if you need them.",
    ...skills.map((text) => within(text, skillTokens)),
    todos.some(({ state }) => state !== "done") && `Todos:\n${formatTodos(todos)}`,
  ].filter((part) => typeof part === "string");
}

function skillsIn(run: Run, turn: Turn): string[] {
  if (turn.block.role === "user") return [run.invokedSkill(turn.block) ?? []].flat();
  return pairResults(turn).answers.flatMap(({ call }, index) => {
    if (call.name !== LOAD_SKILL || call.arguments.file) return [];
    const result = run.messagesOf(turn, false).find((message) => message.role === "results")?.results[index];
    return result && !result.isError ? textOf(result) : [];
  });
}

function within(instructions: string, tokens: number): string {
  const share = tokens / tokensIn(instructions);
  if (share >= 1) return instructions;
  const start = instructions.slice(0, Math.max(instructions.indexOf("\n"), instructions.length * share));
  return `${start.toWellFormed()}\n[The rest is left out. Load the skill again when you need it.]`;
}
