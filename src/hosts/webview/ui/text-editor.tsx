import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { strings } from "../strings.ts";
import { Button } from "./button.tsx";
import { isComposing, isSendKey } from "./keys.ts";

interface TextEditorProps {
  label: string;
  initial?: string;
  hint?: string;
  /** Enter runs the last. */
  actions: readonly { label: string; run(text: string): void }[];
  /** The person did not open it, so it leaves the keyboard where it is. */
  passive?: boolean;
  cancel(): void;
}

export function TextEditor({ label, initial = "", hint, actions, passive, cancel }: TextEditorProps): VNode {
  const text = useSignal(initial);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => (passive ? undefined : box.current?.focus()), []);
  const emptied = initial !== "" && text.value.trim() === "";
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !isComposing(event)) cancel();
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (!emptied) actions.at(-1)?.run(text.value);
  };
  return (
    <div class="stack text-editor">
      <textarea
        ref={box}
        class="input"
        aria-label={label}
        placeholder={label}
        value={text.value}
        onInput={(event) => (text.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {hint && <p class="small muted">{hint}</p>}
      <div class="row">
        <Button onClick={cancel}>{strings.cancel}</Button>
        {actions.map((action, index) => (
          <Button
            key={action.label}
            primary={index === actions.length - 1}
            disabled={emptied}
            onClick={() => action.run(text.value)}
          >
            {action.label}
          </Button>
        ))}
      </div>
    </div>
  );
}
