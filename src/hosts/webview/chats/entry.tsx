import { computed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { DeletedChat, Label } from "../../../app/history/view.ts";
import { act, request, showFailure } from "../bridge.ts";
import { strings as chatStrings } from "../chat/strings.ts";
import { Tokens } from "../chat/usage.tsx";
import { language } from "../language.ts";
import type { PlacedChat } from "../pages-protocol.ts";
import { Icon } from "../ui/icon.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { TextEditor } from "../ui/text-editor.tsx";
import { strings } from "./strings.ts";

export function Entry({ chat, onDeleted }: { chat: PlacedChat; onDeleted(chat: DeletedChat): void }): VNode {
  const { path, place, title, changed, running, pinned, usage, problem } = chat;
  const renaming = useSignal(false);
  const name = title || place || chatStrings.newChat;
  const close = (): unknown => (renaming.value = false);
  const rename = (text: string): void => {
    act("labelChat", path, { title: text });
    close();
  };
  if (renaming.value)
    return (
      <li>
        <TextEditor
          label={strings.title}
          initial={title}
          actions={[{ label: strings.rename, run: rename }]}
          cancel={close}
        />
      </li>
    );
  const items = [
    { label: chatStrings.openAsFile, icon: "go-to-file", choose: () => act("openAsFile", path) },
    ...(problem ? [] : itemsFor(chat, () => (renaming.value = true))),
    {
      label: strings.delete,
      icon: "trash",
      choose: () => request("deleteChat", path).then(onDeleted, showFailure),
    },
  ];
  return (
    <li>
      <button type="button" class="chat-entry" onClick={() => act(problem ? "openAsFile" : "openChat", path)}>
        <span class="ellipsis" title={name}>
          {problem && <Icon name="error" />}
          {pinned && <Icon name="pinned" />} {name}
        </span>
        <span class="chat-facts">
          {running ? (
            <span class="chat-running">
              <Icon name="loading" spin /> {strings.running}
            </span>
          ) : (
            <When time={changed} />
          )}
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

function itemsFor({ path, own, pinned, archived }: PlacedChat, rename: () => void): MenuItem[] {
  const label = (value: Label) => (): void => act("labelChat", path, value);
  return [
    { label: chatStrings.handOff, icon: "export", choose: () => act("handOffChat", path) },
    { label: pinned ? strings.unpin : strings.pin, icon: "pin", choose: label({ pinned: !pinned }) },
    { label: strings.rename, icon: "edit", choose: rename },
    {
      label: archived ? strings.restore : strings.toArchive,
      icon: "archive",
      choose: label({ archived: !archived }),
    },
    ...(own ? [{ label: strings.move, icon: "root-folder", choose: () => act("moveChat", path) }] : []),
    { label: strings.export, icon: "desktop-download", choose: () => act("exportChat", path) },
  ];
}

/** Making a format costs far more than using one. */
const formats = computed(() => {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(language.value, options);
  return {
    time: format({ timeStyle: "short" }),
    day: format({ month: "short", day: "numeric" }),
    date: format({ dateStyle: "medium" }),
    full: format({ dateStyle: "medium", timeStyle: "short" }),
  };
});

/** The time for today, else the day. Unlike "2 minutes ago", neither needs a timer to stay true. */
export function When({ time }: { time: number }): VNode {
  const [date, now] = [new Date(time), new Date()];
  const earlier = date.getFullYear() === now.getFullYear() ? "day" : "date";
  const brief = formats.value[date.toDateString() === now.toDateString() ? "time" : earlier];
  return <time title={formats.value.full.format(date)}>{brief.format(date)}</time>;
}
