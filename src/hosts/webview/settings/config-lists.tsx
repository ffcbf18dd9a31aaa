import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ConfigDraft, Header, ModelChoice } from "../../../app/setup/forms/views.ts";
import { Button } from "../ui/button.tsx";
import { Input } from "../ui/form.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { strings } from "./strings.ts";

const FILTERED_FROM = 8;

interface ModelListProps {
  draft: ConfigDraft;
  models: readonly ModelChoice[];
  change(fields: Partial<ConfigDraft>): void;
  refresh(): void;
}

export function ModelList({ draft: { model, excluded }, models, change, refresh }: ModelListProps): VNode {
  const filter = useSignal("");
  const wanted = filter.value.trim().toLowerCase();
  const shown = models.filter(({ id, summary }) => `${id} ${summary}`.toLowerCase().includes(wanted));
  const without = (id: string): string[] => excluded.filter((it) => it !== id);
  return (
    <>
      {models.length >= FILTERED_FROM && (
        <Input label={strings.filterModels} value={filter.value} set={(text) => (filter.value = text)} />
      )}
      <ul class="plain-list model-list">
        {shown.map(({ id, summary }) => {
          const hidden = excluded.includes(id);
          return (
            <li key={id} class="split">
              <button
                type="button"
                class="model-choice"
                aria-pressed={id === model}
                onClick={() => change({ model: id, excluded: without(id) })}
              >
                <Icon name={id === model ? "check" : "blank"} />
                <span>
                  {hidden ? <s>{id}</s> : id}
                  {summary && <span class="hint">{summary}</span>}
                </span>
              </button>
              <IconButton
                icon={hidden ? "eye-closed" : "eye"}
                label={hidden ? strings.showModel(id) : strings.hideModel(id)}
                onClick={() => change({ excluded: hidden ? without(id) : [...excluded, id] })}
              />
            </li>
          );
        })}
      </ul>
      <div class="row">
        <Button onClick={refresh}>{strings.refreshModels}</Button>
      </div>
    </>
  );
}

export function Headers({ headers, set }: { headers: readonly Header[]; set(all: Header[]): void }): VNode {
  return (
    <>
      {headers.map(({ name, value }, index) => (
        // A row has nothing but its place to be known by.
        <div key={index} class="header-row">
          <Input
            label={strings.headerName}
            value={name}
            set={(typed) => set(headers.with(index, { name: typed, value }))}
          />
          <Input
            label={strings.headerValue}
            value={value ?? ""}
            placeholder={value === undefined ? "••••••••" : undefined}
            set={(typed) => set(headers.with(index, { name, value: typed }))}
          />
          <IconButton
            icon="close"
            label={strings.removeNamed(name)}
            onClick={() => set(headers.toSpliced(index, 1))}
          />
        </div>
      ))}
      {headers.length > 0 && <p class="hint">{strings.headerHint}</p>}
      <div class="row">
        <Button onClick={() => set([...headers, { name: "", value: "" }])}>{strings.addHeader}</Button>
      </div>
    </>
  );
}
