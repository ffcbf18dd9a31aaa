import "./chats.css";
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { act, request, showFailure, state } from "../bridge.ts";
import { strings as chatStrings } from "../chat/strings.ts";
import { Tokens } from "../chat/usage.tsx";
import { language } from "../language.ts";
import type { HistoryRequests } from "../pages-protocol.ts";
import { useAnswer } from "../settings/answers.ts";
import { Button, Problem } from "../settings/parts.tsx";
import { Icon } from "../ui/icon.tsx";
import { Menu } from "../ui/menu.tsx";
import { strings } from "./strings.ts";

const AT_A_TIME = 100;

type Chat = ReturnType<HistoryRequests["listChats"]>[number];

export function ChatList(): VNode {
  const { value: chats, problem } = useAnswer("listChats", state.chatsVersion ?? 0);
  const filter = useSignal("");
  const limit = useSignal(AT_A_TIME);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => box.current?.focus(), []);
  const words = filter.value.toLowerCase().split(/\s+/);
  const matching = (chats ?? []).filter(({ title, place = "" }) => {
    const text = `${title} ${place}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <search class="chat-list" onKeyDown={moveFocus}>
      <input
        ref={box}
        class="input"
        type="text"
        aria-label={strings.filter}
        placeholder={strings.filter}
        onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
      />
      <Problem text={problem} />
      {chats && matching.length === 0 && (
        <p class="muted">{chats.length > 0 ? strings.noMatch : strings.none}</p>
      )}
      <ul>
        {matching.slice(0, limit.value).map((chat) => (
          <Entry key={chat.path} {...chat} />
        ))}
      </ul>
      {matching.length > limit.value && (
        <Button onClick={() => (limit.value += AT_A_TIME)}>{strings.showMore}</Button>
      )}
    </search>
  );
}

function Entry({ path, place, title, changed, running, usage, problem }: Chat): VNode {
  const name = title || place || chatStrings.newChat;
  const handOff = (): unknown =>
    request("handOffChat", path).then((next) => act("openChat", next), showFailure);
  const items = [
    { label: chatStrings.openAsFile, icon: "go-to-file", choose: () => act("openChatFile", path) },
    ...(problem ? [] : [{ label: chatStrings.handOff, icon: "export", choose: handOff }]),
  ];
  return (
    <li>
      <button
        type="button"
        class="chat-entry"
        onClick={() => act(problem ? "openChatFile" : "openChat", path)}
      >
        <span class="ellipsis" title={name}>
          {problem && <Icon name="error" />} {name}
        </span>
        <span class="chat-facts">
          {running && (
            <span class="chat-running">
              <Icon name="loading" spin /> {strings.running}
            </span>
          )}
          {!running && <time title={new Date(changed).toLocaleString(language.value)}>{when(changed)}</time>}
          <span class="ellipsis" title={place}>
            {title && place}
          </span>
        </span>
        {problem && <span class="chat-problem">{problem.replace(path, () => name)}</span>}
      </button>
      <Tokens usage={usage} />
      <Menu class="icon-button" label={strings.actions(name)} items={items}>
        <Icon name="ellipsis" />
      </Menu>
    </li>
  );
}

/** The time for today, else the day. Unlike "2 minutes ago", neither needs a timer to stay true. */
function when(time: number): string {
  const [date, now] = [new Date(time), new Date()];
  if (date.toDateString() === now.toDateString())
    return date.toLocaleTimeString(language.value, { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(language.value, { year, month: "short", day: "numeric" });
}

/** The arrow keys go from the filter down the chats. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("input, .chat-entry")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0 || event.isComposing) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
