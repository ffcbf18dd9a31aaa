import type { ComponentChildren, VNode } from "preact";
import type { Progress, Task } from "./hooks.ts";
import { Icon } from "./icon.tsx";
import { Problem } from "./notice.tsx";

export function TaskStatus({ progress }: { progress: Progress }): VNode {
  if (progress.kind === "failed") return <Problem text={progress.message} />;
  const working = progress.kind === "working";
  return (
    <p class="task-status" role="status">
      {progress.kind !== "idle" && (
        <>
          <Icon name={working ? "loading" : "pass"} spin={working} />
          {progress.message}
        </>
      )}
    </p>
  );
}

export function Form(props: { task: Task; submit(): void; children: ComponentChildren }): VNode {
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    props.submit();
  };
  return (
    <form class="stack" onSubmit={onSubmit} onInput={props.task.reset}>
      {props.children}
    </form>
  );
}

interface InputProps {
  label: string;
  value: string;
  set(value: string): void;
  placeholder?: string;
  secret?: boolean;
}

/** Its label is for screen readers. A `Field` shows one. */
export function Input({ label, value, set, placeholder = label, secret }: InputProps): VNode {
  return (
    <input
      class="input"
      {...(secret ? { type: "password" } : { type: "text" })}
      aria-label={label}
      value={value}
      placeholder={placeholder}
      spellcheck={false}
      autocomplete="off"
      onInput={({ currentTarget }) => set(currentTarget.value)}
    />
  );
}

export function Field({ hint, ...input }: InputProps & { hint?: string }): VNode {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `Input` is the control */}
      <label class="field">
        {input.label}
        <Input {...input} placeholder={input.placeholder ?? ""} />
      </label>
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

interface SelectProps<T> {
  label: string;
  /** The label is for screen readers only. */
  bare?: boolean;
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  set(value: T): void;
}

export function Select<T extends string>({ label, bare, value, options, set }: SelectProps<T>): VNode {
  return (
    <label class="field">
      {!bare && label}
      <select
        class="input"
        aria-label={label}
        onChange={({ currentTarget }) => set(currentTarget.value as T)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option} selected={option === value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
