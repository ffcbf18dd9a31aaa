import type { VNode } from "preact";
import { act } from "../bridge.ts";
import { LinkButton } from "../ui/button.tsx";
import { useAnswer } from "../ui/hooks.ts";
import { Notice } from "../ui/notice.tsx";
import { Drawer, Section } from "./layout.tsx";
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
            <LinkButton title={path} onClick={() => act("openLink", path)}>
              {name}
            </LinkButton>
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
        <Drawer summary={strings.allSkills(skills.length)}>{() => list}</Drawer>
      ) : (
        list
      )}
      {problems.map(({ path, message }) => (
        <Notice icon="warning" key={path} text={`${path}\n${message}`} />
      ))}
    </Section>
  );
}
