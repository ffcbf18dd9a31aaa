import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { act, failure, state } from "./bridge.ts";
import { ChatPage } from "./chat/chat-page.tsx";
import { ChatList } from "./chats/chat-list.tsx";
import { focusMessageBox } from "./composer/draft.ts";
import { FirstStart } from "./settings/first-start.tsx";
import { SettingsPage } from "./settings/settings-page.tsx";
import { strings } from "./strings.ts";
import { IconButton } from "./ui/icon.tsx";
import { Problem } from "./ui/notice.tsx";

/** With broken settings, the chat page says what is wrong. */
const isFirstStart = computed(() => {
  const { opened, setup } = state;
  return !opened?.path && setup?.configs.length === 0 && !setup.problem;
});

export function App(): VNode {
  useLayoutEffect(() => (state.focus ? focusMessageBox() : undefined), [state.focus]);
  return (
    <main class="app">
      <Problem text={failure.value}>
        <IconButton icon="close" label={strings.dismiss} onClick={() => (failure.value = undefined)} />
      </Problem>
      <CurrentPage />
    </main>
  );
}

function CurrentPage(): VNode | null {
  const { page } = state;
  if (!page) return null;
  if (page === "chat") return isFirstStart.value ? <FirstStart /> : <ChatPage />;
  return (
    <>
      <header class="page-header">
        <IconButton icon="arrow-left" label={strings.back} onClick={() => act("showPage", "chat")} />
        <h1>{strings[page]}</h1>
      </header>
      <div class="page">{page === "chats" ? <ChatList /> : <SettingsPage />}</div>
    </>
  );
}
