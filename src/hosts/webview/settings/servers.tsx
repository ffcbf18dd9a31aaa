import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ServerView } from "../../../app/setup/forms/views.ts";
import { act, request } from "../bridge.ts";
import { Button } from "../ui/button.tsx";
import { Field, Form, TaskStatus } from "../ui/form.tsx";
import { useAnswer, useTask } from "../ui/hooks.ts";
import { IconButton } from "../ui/icon.tsx";
import { Problem } from "../ui/notice.tsx";
import { Drawer, Section } from "./layout.tsx";
import { strings } from "./strings.ts";

export function Servers(): VNode {
  const { value: servers = [], problem } = useAnswer("servers");
  const task = useTask();
  const refresh = (): unknown => task.run(strings.startingServers, () => request("refreshServers"));
  return (
    <Section
      title={strings.servers}
      problem={problem}
      action={
        servers.length > 0 && <IconButton icon="refresh" label={strings.refreshServers} onClick={refresh} />
      }
    >
      {servers.map((server) => (
        <ServerCard key={server.name} {...server} />
      ))}
      <TaskStatus progress={task.progress} />
      <Drawer look="add" summary={strings.addServer}>
        {(close) => <NewServer saved={close} />}
      </Drawer>
    </Section>
  );
}

function ServerCard({ name, state, transport, tools, problem, removable }: ServerView): VNode {
  const facts = [strings[state], transport, tools.length > 0 && strings.tools(tools.length)];
  const summary = (
    <>
      <strong class="ellipsis">{name}</strong>
      <span class="hint server-state" data-state={state}>
        {facts.filter(Boolean).join(" · ")}
      </span>
    </>
  );
  return (
    <Drawer look="card" summary={summary}>
      {() => (
        <>
          <Problem text={problem} />
          {tools.length > 0 ? <code>{tools.join(", ")}</code> : <p class="muted">{strings.noTools}</p>}
          {removable && (
            <div class="row">
              <Button onClick={() => act("openConfigFile")}>{strings.openConfigFile}</Button>
              <Button onClick={() => act("removeServer", name)}>{strings.remove}</Button>
            </div>
          )}
        </>
      )}
    </Drawer>
  );
}

function NewServer({ saved }: { saved(): void }): VNode {
  const task = useTask();
  const name = useSignal("");
  const line = useSignal("");
  const add = (): Promise<void> => request("addServer", name.value.trim(), line.value.trim()).then(saved);
  return (
    <Form task={task} submit={() => task.run(strings.saving, add)}>
      <Field label={strings.name} value={name.value} set={(text) => (name.value = text)} />
      <Field
        label={strings.serverLine}
        value={line.value}
        set={(text) => (line.value = text)}
        placeholder="https://example.com/mcp"
        hint={strings.serverHint}
      />
      <TaskStatus progress={task.progress} />
      <div class="row">
        <Button primary>{strings.add}</Button>
      </div>
    </Form>
  );
}
