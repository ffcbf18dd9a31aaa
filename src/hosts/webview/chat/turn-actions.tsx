import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TurnView } from "../../../app/transcript/view.ts";
import { act, request, showFailure } from "../bridge.ts";
import { focusMessageBox } from "../composer/draft.ts";
import { strings as reviewStrings } from "../review/strings.ts";
import { Button } from "../ui/button.tsx";
import { IconButton } from "../ui/icon.tsx";
import { TextEditor } from "../ui/text-editor.tsx";
import { running } from "./running.ts";
import { strings } from "./strings.ts";
import { goToLatest, messagesAfter } from "./turns.ts";

/** What a person has begun to do to a turn. */
export type Intent = "edit" | "delete" | "retry";

interface Props {
  turn: TurnView;
  intent: Signal<Intent | undefined>;
}

/** One stop for the Tab key; the arrow keys move among its buttons. */
export function TurnActions({ turn, intent }: Props): VNode | null {
  const begin = (next: Intent) => (): void => {
    if (next === "retry" && messagesAfter(turn.id) === 0) retry(turn);
    else intent.value = next;
  };
  const isHandoff = turn.role === "summary" && turn.relatives.some(({ kind }) => kind === "from");
  const changes = [
    { icon: "edit", label: strings.edit, onClick: begin("edit") },
    ...(turn.role === "summary" || turn.role === "system"
      ? []
      : [{ icon: "refresh", label: strings.retry, onClick: begin("retry") }]),
    { icon: "git-branch", label: strings.branch, onClick: () => act("branchFrom", turn.id) },
    ...(turn.role === "user"
      ? [{ icon: "history", label: reviewStrings.rewind, onClick: () => act("rewindTo", turn.id) }]
      : []),
    { icon: "trash", label: strings.delete, onClick: begin("delete") },
  ];
  const text = textOf(turn);
  const actions = [
    ...(text ? [{ icon: "copy", label: strings.copy, onClick: () => act("copy", text) }] : []),
    ...(running.value || isHandoff ? [] : changes),
  ];
  if (actions.length === 0) return null;
  return (
    <div class="turn-actions" role="toolbar" aria-label={strings.turnActions} onKeyDown={moveFocus}>
      {actions.map((action, index) => (
        <IconButton key={action.icon} tabIndex={index === 0 ? 0 : -1} {...action} />
      ))}
    </div>
  );
}

export function TurnDialog({ turn, intent }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const close = (): void => {
    box.current?.parentElement?.querySelector<HTMLElement>(".turn-actions button")?.focus();
    intent.value = undefined;
  };
  const reword = (again: boolean) => (text: string) => {
    if (again) goToLatest();
    request("rewordTurn", turn.id, text, again).then(close, showFailure);
  };
  const later = messagesAfter(turn.id);
  const save = { label: strings.save, run: reword(false) };
  return (
    <div ref={box}>
      {intent.value === "edit" ? (
        <TextEditor
          label={strings.edit}
          initial={textOf(turn)}
          hint={turn.role === "user" && later > 0 ? strings.sendingRemoves(later) : undefined}
          actions={turn.role === "user" ? [save, { label: strings.send, run: reword(true) }] : [save]}
          cancel={close}
        />
      ) : intent.value === "delete" ? (
        <Confirm
          text={strings.deleteTurn}
          label={strings.delete}
          close={close}
          run={() => act("deleteTurn", turn.id)}
        />
      ) : (
        <Confirm
          text={strings.retryRemoves(later)}
          label={strings.retry}
          close={close}
          run={() => retry(turn)}
        />
      )}
    </div>
  );
}

interface ConfirmProps {
  text: string;
  label: string;
  run(): void;
  close(): void;
}

function Confirm({ text, label, run, close }: ConfirmProps): VNode {
  const cancel = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => cancel.current?.focus(), []);
  const confirm = (): void => {
    close();
    run();
  };
  return (
    <div
      class="stack card"
      role="alertdialog"
      aria-label={text}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <p>{text}</p>
      <div class="row">
        <button ref={cancel} type="button" class="button" onClick={close}>
          {strings.cancel}
        </button>
        <Button primary onClick={confirm}>
          {label}
        </Button>
      </div>
    </div>
  );
}

function retry({ id }: TurnView): void {
  goToLatest();
  act("retryTurn", id);
  focusMessageBox();
}

function textOf(turn: TurnView): string {
  if (turn.role !== "assistant") return turn.text;
  return turn.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}

function moveFocus({ key, target }: KeyboardEvent): void {
  const { nextElementSibling, previousElementSibling } = target as HTMLElement;
  const next = { ArrowRight: nextElementSibling, ArrowLeft: previousElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
