import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { PermissionsView } from "../../../app/setup/forms/views.ts";
import { PRESETS, type Preset } from "../../../common/modes.ts";
import type { Verdict } from "../../../policy/effect.ts";
import { act, request } from "../bridge.ts";
import { strings as composerStrings } from "../composer/strings.ts";
import { Button } from "../ui/button.tsx";
import { Form, Input, Select, TaskStatus } from "../ui/form.tsx";
import { useAnswer, useTask } from "../ui/hooks.ts";
import { Icon, IconButton } from "../ui/icon.tsx";
import { Notice } from "../ui/notice.tsx";
import { Drawer, Section } from "./layout.tsx";
import { strings } from "./strings.ts";

const CELL_ICONS: Readonly<Record<string, string>> = {
  allow: "check",
  sandbox: "shield",
  ask: "question",
  "each-time": "comment",
  deny: "circle-slash",
};

export function Permissions(): VNode {
  const { value: view, problem } = useAnswer("permissions");
  return (
    <Section title={strings.permissions} problem={problem}>
      {view && (
        <>
          {!view.trusted && <Notice icon="warning" text={strings.untrusted} />}
          <Select
            label={strings.defaultPreset}
            value={view.defaultPreset}
            options={PRESETS.map((preset) => [preset, presetName(preset)])}
            set={(preset) => act("setDefaultPreset", preset)}
          />
          {view.preset !== view.defaultPreset && (
            <p class="hint">{strings.presetHere(presetName(view.preset))}</p>
          )}
          <Table {...view} />
          <Notice
            icon={view.sandboxed ? "shield" : "warning"}
            text={view.sandboxed ? strings.sandboxed : strings.notSandboxed}
          />
          <Drawer summary={strings.rules(view.rules.length)}>{() => <Rules {...view} />}</Drawer>
          <Drawer summary={strings.approvals(view.approvals.length)}>{() => <Approvals {...view} />}</Drawer>
        </>
      )}
    </Section>
  );
}

function presetName(preset: Preset): string {
  return composerStrings[`${preset}Preset`];
}

function Table({ table, preset }: PermissionsView): VNode {
  const current = (column: number): string | undefined =>
    PRESETS[column] === preset ? "current" : undefined;
  const labels = new Map(table.flatMap(({ cells }) => cells.map(({ kind, label }) => [kind, label])));
  return (
    <>
      <table class="permission-table">
        <thead>
          <tr>
            <th scope="col">{strings.effect}</th>
            {PRESETS.map((name, column) => (
              <th key={name} scope="col" class={current(column)}>
                {presetName(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.map(({ label, cells }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {cells.map((cell, column) => (
                <td key={PRESETS[column]} class={current(column)} title={cell.label}>
                  <span role="img" aria-label={cell.label}>
                    <Mark kind={cell.kind} />
                  </span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="legend hint" aria-hidden="true">
        {Object.keys(CELL_ICONS).map((kind) => (
          <span key={kind}>
            <Mark kind={kind} /> {labels.get(kind)}
          </span>
        ))}
      </p>
    </>
  );
}

function Mark({ kind }: { kind: string }): VNode {
  return (
    <span class="mark" data-kind={kind}>
      <Icon name={CELL_ICONS[kind] ?? "question"} />
    </span>
  );
}

function Rules({ rules }: PermissionsView): VNode {
  const task = useTask();
  const verdict = useSignal<Verdict>("allow");
  const typed = useSignal("");
  const add = async (): Promise<void> => {
    await request("addRule", verdict.value, typed.value);
    typed.value = "";
  };
  return (
    <>
      <ul class="plain-list">
        {rules.map(({ verdict, rule, removable }) => (
          <li key={`${verdict} ${rule}`} class="split">
            <span>
              <span class="pill">{strings[verdict]}</span> <code>{rule}</code>
            </span>
            {removable ? (
              <IconButton
                icon="close"
                label={strings.removeNamed(rule)}
                onClick={() => act("removeRule", verdict, rule)}
              />
            ) : (
              <span class="hint">{strings.workspace}</span>
            )}
          </li>
        ))}
      </ul>
      <Form task={task} submit={() => task.run(strings.saving, add)}>
        <div class="rule-row">
          <Select
            bare
            label={strings.verdict}
            value={verdict.value}
            options={(["allow", "ask", "deny"] as const).map((it) => [it, strings[it]])}
            set={(chosen) => (verdict.value = chosen)}
          />
          <Input
            label={strings.rule}
            value={typed.value}
            set={(text) => (typed.value = text)}
            placeholder="run:git commit"
          />
          <Button primary>{strings.add}</Button>
        </div>
        <p class="hint">{strings.ruleHint}</p>
        <TaskStatus progress={task.progress} />
      </Form>
    </>
  );
}

function Approvals({ approvals }: PermissionsView): VNode {
  if (approvals.length === 0) return <p class="muted">{strings.noApprovals}</p>;
  return (
    <ul class="plain-list">
      {approvals.map(({ id, label }) => (
        <li key={id} class="split">
          <span>{label}</span>
          <IconButton icon="close" label={strings.revoke(label)} onClick={() => act("revokeApproval", id)} />
        </li>
      ))}
    </ul>
  );
}
