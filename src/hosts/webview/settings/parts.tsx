import { useSignal } from "@preact/signals";
import type { ButtonHTMLAttributes, ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { Icon } from "../ui/icon.tsx";
import type { Progress, Task } from "./answers.ts";

interface SectionProps {
  title: string;
  problem?: string;
  /** Stands at the end of the title's line. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, problem, action, children }: SectionProps): VNode {
  const id = useId();
  return (
    <section class="stack settings-section" aria-labelledby={id}>
      <div class="split">
        <h2 id={id}>{title}</h2>
        {action}
      </div>
      <Problem text={problem} />
      {children}
    </section>
  );
}

export function Problem({ text, mild }: { text?: string; mild?: boolean }): VNode | null {
  if (!text) return null;
  return (
    <div class={mild ? "notice" : "notice error"} role={mild ? undefined : "alert"}>
      <Icon name={mild ? "warning" : "error"} />
      <p>{text}</p>
    </div>
  );
}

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

export function Button({ primary, ...rest }: { primary?: boolean } & ButtonHTMLAttributes): VNode {
  return (
    <button type={primary ? "submit" : "button"} class={primary ? "button primary" : "button"} {...rest} />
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

interface FoldProps {
  summary: ComponentChildren;
  /** A `card` stands for one item, and `add` holds the form for a new one. */
  look?: "card" | "add";
  /** Opens it when this turns true. */
  opens?: boolean;
  /** Called only while it is open, so a form in it starts afresh each time. */
  children(close: () => void): ComponentChildren;
}

export function Fold({ summary, look, opens, children }: FoldProps): VNode {
  const open = useSignal(false);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (opens) open.value = true;
  }, [opens]);
  const close = (): void => {
    open.value = false;
    button.current?.focus();
  };
  return (
    <div class={look ? `settings-fold settings-${look}` : "settings-fold"}>
      <button
        ref={button}
        type="button"
        aria-expanded={open.value}
        onClick={() => (open.value = !open.value)}
      >
        <Icon name={open.value ? "chevron-down" : look === "add" ? "add" : "chevron-right"} />
        <span class="fold-summary">{summary}</span>
      </button>
      {open.value && <div class="stack">{children(close)}</div>}
    </div>
  );
}
