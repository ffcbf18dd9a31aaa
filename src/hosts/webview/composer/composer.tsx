import "./composer.css";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { act, request, showFailure, state } from "../bridge.ts";
import { runsHere } from "../chat/running.ts";
import { Attachment } from "../ui/attachment.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { isComposing, isSendKey } from "../ui/keys.ts";
import { Menu } from "../ui/menu.tsx";
import { Choices } from "./choices.tsx";
import {
  attach,
  attachTransferred,
  changeDraft,
  detach,
  draft,
  focusMessageBox,
  holdsFiles,
  isEmpty,
  messageBox,
  send,
} from "./draft.ts";
import { strings } from "./strings.ts";
import { activeId, closeSuggestions, Suggestions, suggestionKey, updateSuggestions } from "./suggestions.tsx";

export function Composer(): VNode {
  const { text, attachments } = draft.value;
  // It may come into being while the person types in an editor, as when a first config is saved there.
  useLayoutEffect(() => (document.hasFocus() ? focusMessageBox() : undefined), []);
  useLayoutEffect(acceptDrops, []);
  return (
    <div class="composer">
      <Suggestions />
      {attachments.length > 0 && (
        <div class="row attachments">
          {attachments.map((file) => (
            <Attachment key={file.path} file={file} remove={() => detach(file)} />
          ))}
        </div>
      )}
      <textarea
        ref={messageBox}
        rows={2}
        value={text}
        aria-label={strings.message}
        aria-autocomplete="list"
        aria-controls={activeId.value && "suggestions"}
        aria-activedescendant={activeId.value}
        placeholder={runsHere.value ? strings.duringRun : strings[`${state.setup?.mode ?? "agent"}Prompt`]}
        onInput={({ currentTarget: box }) => {
          changeDraft({ text: box.value });
          updateSuggestions(box);
        }}
        onKeyDown={onKeyDown}
        onKeyUp={({ key, currentTarget }) =>
          /^(?:ArrowLeft|ArrowRight|Home|End)$/.test(key) && updateSuggestions(currentTarget)
        }
        onClick={closeSuggestions}
        onBlur={closeSuggestions}
        onPaste={(event) => receive(event, event.clipboardData)}
      />
      <div class="toolbar">
        <div class="choices">
          <IconButton
            icon="attach"
            label={strings.attach}
            onClick={() => request("attachFiles").then(attach, showFailure)}
          />
          {state.setup && <Choices {...state.setup} />}
        </div>
        <SendButtons />
      </div>
    </div>
  );
}

function SendButtons(): VNode {
  const empty = isEmpty(draft.value);
  const sendButton = (
    <IconButton
      class="icon-button send"
      icon="arrow-up"
      label={strings.send}
      disabled={empty}
      onClick={() => send()}
    />
  );
  if (!runsHere.value) return sendButton;
  const lanes = [
    { icon: "debug-step-into", label: strings.steerNow, choose: () => send("steer") },
    { icon: "clock", label: strings.runLater, choose: () => send("later") },
  ];
  const stop = (): void => {
    act("stop");
    focusMessageBox();
  };
  return (
    <>
      {!empty && (
        <Menu class="icon-button" label={strings.sendAs} items={lanes}>
          <Icon name="chevron-up" />
        </Menu>
      )}
      {!empty && sendButton}
      <button
        type="button"
        class="icon-button stop"
        title={strings.stop}
        aria-label={strings.stop}
        onClick={stop}
      />
    </>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (isComposing(event)) return;
  if (suggestionKey(event)) event.preventDefault();
  else if (isSendKey(event)) {
    event.preventDefault();
    closeSuggestions();
    void send();
  }
}

function receive(event: Event, transfer: DataTransfer | null): void {
  if (!holdsFiles(transfer)) return;
  event.preventDefault();
  attachTransferred(transfer).catch(showFailure);
}

/** Anywhere on the chat page. */
function acceptDrops(): () => void {
  const ending = new AbortController();
  const { signal } = ending;
  // Unless these are claimed, the editor takes the drag over and opens the file.
  for (const type of ["dragenter", "dragover"])
    document.addEventListener(
      type,
      (event) => {
        event.preventDefault();
        event.stopPropagation();
      },
      { signal },
    );
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer), { signal });
  return () => ending.abort();
}
