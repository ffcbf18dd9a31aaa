import "./settings.css";
import type { VNode } from "preact";
import { request } from "../bridge.ts";
import { Button } from "../ui/button.tsx";
import { TaskStatus } from "../ui/form.tsx";
import { useAnswer, useTask } from "../ui/hooks.ts";
import { NewConfig } from "./config-form.tsx";
import { General } from "./general.tsx";
import { strings } from "./strings.ts";

/** Stands in the chat's place until there is a config. */
export function FirstStart(): VNode {
  return (
    <div class="page">
      <div class="settings stack first-start">
        <General>
          <h1>{strings.welcome}</h1>
          <p class="muted">{strings.welcomeDetail}</p>
          <Found />
          <NewConfig />
        </General>
      </div>
    </div>
  );
}

function Found(): VNode | null {
  const found = useAnswer("findModels", 0).value ?? [];
  const task = useTask();
  if (found.length === 0) return null;
  return (
    <>
      <h2>{strings.found}</h2>
      {found.map(({ name, description, model }) => (
        <div key={name} class="settings-card split found">
          <span>
            <strong>{model}</strong>
            <span class="hint">{description}</span>
          </span>
          <Button
            primary
            aria-label={strings.useNamed(model ?? name)}
            onClick={() => task.run(strings.saving, () => request("useFoundModel", name))}
          >
            {strings.use}
          </Button>
        </div>
      ))}
      <TaskStatus progress={task.progress} />
      <h2>{strings.orAnother}</h2>
    </>
  );
}
