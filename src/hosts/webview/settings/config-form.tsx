import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ConfigDraft, ConfigView, ModelChoice, ProviderView } from "../../../app/setup/forms/views.ts";
import { act, request } from "../bridge.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Field, Form, Select, TaskStatus } from "../ui/form.tsx";
import { useAnswer, useTask } from "../ui/hooks.ts";
import { Headers, ModelList } from "./config-lists.tsx";
import { Drawer } from "./layout.tsx";
import { strings } from "./strings.ts";

/** Pick a provider, paste the key, connect. Nothing is saved until the model has answered. */
export function NewConfig({ saved }: { saved?(): void }): VNode | null {
  const providers = useAnswer("providers").value ?? [];
  const chosen = useSignal("0");
  const provider = providers[Number(chosen.value)];
  if (!provider) return null;
  return (
    <>
      <Select
        label={strings.provider}
        value={chosen.value}
        options={providers.map(({ label }, index) => [`${index}`, label])}
        set={(index) => (chosen.value = index)}
      />
      {/* A key that was pasted for one provider must not go to the next. */}
      <NewConfigForm key={chosen.value} provider={provider} saved={saved} />
    </>
  );
}

function NewConfigForm({ provider, saved }: { provider: ProviderView; saved?(): void }): VNode {
  const { address } = provider.draft;
  const form = useConfigForm(provider.draft, provider.models);
  const { draft, task, change } = form;
  const save = (): Promise<void> => request("saveConfig", draft.value).then(saved);
  const asksAddress = !address || !provider.needsKey;
  return (
    <Form task={task} submit={() => task.run(strings.testing, () => form.attempt(true).then(save))}>
      {asksAddress && <AddressField {...form} />}
      <Field
        secret
        label={strings.key}
        value={draft.value.key ?? ""}
        set={(key) => change({ key: key || undefined })}
        placeholder={asksAddress ? strings.keyIfNeeded : strings.pasteKey}
        hint={strings.keyHint}
      />
      <ModelFields {...form} />
      <Drawer summary={strings.more}>
        {() => (
          <>
            <Field label={strings.name} value={draft.value.name} set={(name) => change({ name })} />
            {!asksAddress && <AddressField {...form} />}
            <Headers headers={draft.value.headers} set={(headers) => change({ headers })} />
          </>
        )}
      </Drawer>
      <TaskStatus progress={task.progress} />
      <div class="row">
        <Button primary>{strings.connect}</Button>
        {task.progress.kind === "failed" && draft.value.model && (
          <Button onClick={() => task.run(strings.saving, save)}>{strings.saveAnyway}</Button>
        )}
      </div>
    </Form>
  );
}

export function EditConfig({ config, saved }: { config: ConfigView; saved(): void }): VNode {
  const form = useConfigForm(config.draft, config.models);
  const { draft, task, change } = form;
  const { name, key } = draft.value;
  const place = key === "" ? "none" : config.keyPlace;
  const save = (): Promise<void> => request("saveConfig", draft.value).then(saved);
  const test = (): Promise<string> => form.attempt(true).then(() => strings.answered(draft.value.model));
  const moved = URL.parse(draft.value.address)?.origin !== URL.parse(config.draft.address)?.origin;
  return (
    <Form task={task} submit={() => task.run(strings.saving, save)}>
      <AddressField {...form} />
      <Field
        secret
        label={strings.key}
        value={key ?? ""}
        set={(typed) => change({ key: typed || undefined })}
        placeholder={place === "none" || moved ? strings.keyIfNeeded : "••••••••"}
        hint={moved && place !== "none" ? strings.keyStaysBehind : strings[`${place}Key`]}
      />
      {place === "settings" && <LinkButton onClick={() => act("moveKeys")}>{strings.moveKeys}</LinkButton>}
      {place === "stored" && <LinkButton onClick={() => change({ key: "" })}>{strings.forgetKey}</LinkButton>}
      <ModelFields {...form} />
      <Drawer summary={strings.headers(draft.value.headers.length)}>
        {() => <Headers headers={draft.value.headers} set={(headers) => change({ headers })} />}
      </Drawer>
      <TaskStatus progress={task.progress} />
      <div class="row">
        <Button primary>{strings.save}</Button>
        <Button onClick={() => task.run(strings.testing, test)}>{strings.test}</Button>
        <Button onClick={() => act("removeConfig", name)}>{strings.remove}</Button>
      </div>
    </Form>
  );
}

interface ConfigForm {
  readonly draft: Signal<ConfigDraft>;
  readonly models: Signal<readonly ModelChoice[]>;
  readonly task: ReturnType<typeof useTask>;
  change(fields: Partial<ConfigDraft>): void;
  attempt(ask: boolean): Promise<void>;
}

function useConfigForm(initial: ConfigDraft, known: readonly ModelChoice[]): ConfigForm {
  const draft = useSignal(initial);
  const models = useSignal(known);
  const change = (fields: Partial<ConfigDraft>): void => {
    draft.value = { ...draft.value, ...fields };
  };
  async function attempt(ask: boolean): Promise<void> {
    const trial = await request("tryConfig", draft.value, ask);
    models.value = trial.models;
    change({ model: draft.value.model || trial.model });
    if (trial.problem) throw new Error(trial.problem);
  }
  return { draft, models, task: useTask(), change, attempt };
}

function AddressField({ draft, change }: ConfigForm): VNode {
  return (
    <Field
      label={strings.address}
      value={draft.value.address}
      set={(address) => change({ address })}
      placeholder="https://example.com/v1"
    />
  );
}

function ModelFields({ draft, models, task, change, attempt }: ConfigForm): VNode {
  const refresh = (): unknown => task.run(strings.fetching, () => attempt(false));
  const list = <ModelList draft={draft.value} models={models.value} change={change} refresh={refresh} />;
  const mustPick = !draft.value.exists && !draft.value.model && models.value.length > 1;
  return (
    <>
      <Field
        label={strings.model}
        value={draft.value.model}
        set={(model) => change({ model })}
        placeholder={strings.modelFromList}
      />
      <Drawer summary={strings.modelList(models.value.length)} opens={mustPick}>
        {() => list}
      </Drawer>
    </>
  );
}
