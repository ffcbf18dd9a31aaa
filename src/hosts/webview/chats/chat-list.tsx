import "./chats.css";
import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { DeletedChat } from "../../../app/history/view.ts";
import { act, request, state } from "../bridge.ts";
import { strings as chatStrings } from "../chat/strings.ts";
import { Button } from "../ui/button.tsx";
import { useRequest } from "../ui/hooks.ts";
import { Notice, Problem } from "../ui/notice.tsx";
import { Entry } from "./entry.tsx";
import { Hits } from "./hits.tsx";
import { strings } from "./strings.ts";
import { Trash } from "./trash.tsx";

const AT_A_TIME = 50;
/** For the answer from the index, which checking thousands of files would hold up. */
const HEAD_START_MS = 40;
const TABS = ["current", "archive", "trash"] as const;

/** It outlives the page, so that one can come back for the next hit. */
const query = signal("");

export function ChatList(): VNode {
  const tab = useSignal<(typeof TABS)[number]>("current");
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);
  const words = query.value.trim();
  return (
    <search class="stack chat-list" onKeyDown={moveFocus}>
      <input
        ref={box}
        class="input"
        type="text"
        aria-label={strings.search}
        placeholder={strings.search}
        value={query.value}
        onInput={({ currentTarget }) => (query.value = currentTarget.value)}
      />
      <div class="row">
        {TABS.map((name) => (
          <button
            key={name}
            type="button"
            class="chip tab"
            aria-pressed={tab.value === name}
            onClick={() => (tab.value = name)}
          >
            {strings[name]}
          </button>
        ))}
      </div>
      {tab.value === "trash" ? (
        <Trash filter={words} />
      ) : (
        <>
          <Chats key={tab.value} archived={tab.value === "archive"} filter={words} />
          {words && <Hits query={words} />}
        </>
      )}
    </search>
  );
}

function Chats({ archived, filter }: { archived: boolean; filter: string }): VNode {
  const limit = useSignal(AT_A_TIME);
  const deleted = useSignal<DeletedChat>();
  const asked = { archived, filter, limit: limit.value };
  const indexed = useRequest(() => request("listChats", { ...asked, unchecked: true }), []).value;
  const inputs = [filter, limit.value, state.chatsVersion];
  const { value: checked, problem } = useRequest(() => request("listChats", asked), inputs, HEAD_START_MS);
  const listing = checked ?? (indexed?.total && !problem ? indexed : undefined);
  const none = archived ? strings.noneArchived : strings.none;
  const undo = ({ id }: DeletedChat): void => {
    act("undeleteChat", id);
    deleted.value = undefined;
  };
  const last = deleted.value;
  return (
    <>
      <Problem text={problem} />
      {last && (
        <Notice icon="trash" role="status" text={strings.deleted(last.title || chatStrings.newChat)}>
          <Button onClick={() => undo(last)}>{strings.undo}</Button>
        </Notice>
      )}
      {listing?.total === 0 && <p class="muted">{filter ? strings.noMatch : none}</p>}
      <ul>
        {listing?.chats.map((chat) => (
          <Entry key={chat.path} chat={chat} onDeleted={(it) => (deleted.value = it)} />
        ))}
      </ul>
      {listing && listing.total > limit.value && (
        <Button onClick={() => (limit.value += AT_A_TIME)}>{strings.showMore}</Button>
      )}
    </>
  );
}

/** The arrow keys go from the search box down the chats. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [
    ...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("input, button.chat-entry"),
  ];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0 || event.isComposing) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
