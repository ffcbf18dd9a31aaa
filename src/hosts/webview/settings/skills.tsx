import type { VNode } from "preact";
import { act } from "../bridge.ts";
import { useAnswer } from "./answers.ts";
import { Fold, Problem, Section } from "./parts.tsx";
import { strings } from "./strings.ts";

const SHOWN_UP_TO = 5;

export function Skills(): VNode {
  const { value: { skills, problems } = { skills: [], problems: [] }, problem } =
    useAnswer("installedSkills");
  const list = (
    <ul class="plain-list skill-list">
      {skills.map(({ name, description, path, source }) => (
        <li key={path}>
          <span class="split">
            <button type="button" class="text-button" title={path} onClick={() => act("openLink", path)}>
              {name}
            </button>
            <span class="pill">{strings[source]}</span>
          </span>
          <p class="hint" title={description}>
            {description}
          </p>
        </li>
      ))}
    </ul>
  );
  return (
    <Section title={strings.skills} problem={problem}>
      {skills.length === 0 && <p class="muted">{strings.noSkills}</p>}
      {skills.length > SHOWN_UP_TO ? (
        <Fold summary={strings.allSkills(skills.length)}>{() => list}</Fold>
      ) : (
        list
      )}
      {problems.map(({ path, message }) => (
        <Problem mild key={path} text={`${path}\n${message}`} />
      ))}
    </Section>
  );
}
