import type { VNode } from "preact";
import type { ConfigView } from "../../../app/setup/forms/views.ts";
import { act } from "../bridge.ts";
import { Button } from "../ui/button.tsx";
import { useAnswer } from "../ui/hooks.ts";
import { Problem } from "../ui/notice.tsx";
import { EditConfig, NewConfig } from "./config-form.tsx";
import { Drawer, Section } from "./layout.tsx";
import { strings } from "./strings.ts";

export function Configs(): VNode {
  const { value: configs = [], problem } = useAnswer("configs");
  return (
    <Section title={strings.models} problem={problem}>
      {configs.map((config) => (
        <ConfigCard key={config.draft.name} config={config} />
      ))}
      <Drawer look="add" summary={strings.addConfig}>
        {(close) => <NewConfig saved={close} />}
      </Drawer>
    </Section>
  );
}

function ConfigCard({ config }: { config: ConfigView }): VNode {
  const { draft, selected, workspaceFile, problem } = config;
  const place = [draft.model, URL.parse(draft.address)?.host].filter(Boolean).join(" · ");
  const summary = (
    <>
      <span class="split">
        <strong class="ellipsis">{draft.name}</strong>
        {selected && <span class="pill">{strings.default}</span>}
      </span>
      <span class={problem ? "hint failed" : "hint ellipsis"}>{problem ? strings.needsFixing : place}</span>
    </>
  );
  return (
    <Drawer look="card" summary={summary}>
      {(close) => (
        <>
          <Problem text={problem} />
          {!selected && !workspaceFile && (
            <div class="row">
              <Button onClick={() => act("makeDefaultConfig", draft.name)}>{strings.makeDefault}</Button>
            </div>
          )}
          {workspaceFile ? (
            <p class="muted">{strings.changeItThere(workspaceFile)}</p>
          ) : (
            // It starts afresh when the config changes elsewhere, so that saving cannot undo that change.
            <EditConfig key={JSON.stringify(draft)} config={config} saved={close} />
          )}
        </>
      )}
    </Drawer>
  );
}
