import { bodyOf } from "../../chat/body.ts";
import type { Block } from "../../chat/parse.ts";
import { readResult } from "../../chat/results.ts";
import { pairResults, turnsOf } from "../../chat/turns.ts";
import { LOAD_SKILL } from "../../tools/skills/load-skill.ts";
import { nameKey } from "../../tools/skills/skill.ts";

/** The skills that a reply really read, each once. `blocks` are its assistant and result blocks. */
export function skillsRead(blocks: readonly Block[]): string[] {
  const names = turnsOf(blocks).flatMap((turn) => {
    const given = bodyOf(turn.block).note.skills;
    const loaded = pairResults(turn).answers.flatMap(({ call, result }) =>
      call.name === LOAD_SKILL && result && !readResult(result).isError ? `${call.arguments.name}` : [],
    );
    return [...(Array.isArray(given) ? given.map(String) : []), ...loaded];
  });
  return [...new Map(names.map((name) => [nameKey(name), name])).values()];
}
