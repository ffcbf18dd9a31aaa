import type { VNode } from "preact";
import { act, request, state } from "../bridge.ts";
import { Button } from "../ui/button.tsx";
import { useRequest } from "../ui/hooks.ts";
import { IconButton } from "../ui/icon.tsx";
import { Problem } from "../ui/notice.tsx";
import { When } from "./entry.tsx";
import { strings } from "./strings.ts";

export function Trash({ filter }: { filter: string }): VNode {
  const { value: chats, problem } = useRequest(() => request("deletedChats"), [state.chatsVersion]);
  const named = (chats ?? []).map((chat) => ({ ...chat, name: chat.title || chat.path }));
  const shown = named.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  return (
    <>
      <Problem text={problem} />
      {chats && shown.length === 0 && (
        <p class="muted">{chats.length > 0 ? strings.noMatch : strings.noneDeleted}</p>
      )}
      <ul>
        {shown.map(({ id, name, deleted }) => (
          <li key={id}>
            <div class="chat-entry">
              <span class="ellipsis" title={name}>
                {name}
              </span>
              <span class="chat-facts">
                <When time={deleted} />
              </span>
            </div>
            <IconButton
              icon="discard"
              label={strings.putBack(name)}
              onClick={() => act("undeleteChat", id)}
            />
          </li>
        ))}
      </ul>
      {named.length > 0 && <Button onClick={() => act("emptyTrash")}>{strings.emptyTrash}</Button>}
    </>
  );
}
