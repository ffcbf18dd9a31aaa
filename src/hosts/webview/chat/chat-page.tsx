import "./chat.css";
import type { VNode } from "preact";
import { act, state } from "../bridge.ts";
import { Composer } from "../composer/composer.tsx";
import { Changes } from "../review/changes.tsx";
import { Button } from "../ui/button.tsx";
import { Header } from "./header.tsx";
import { strings } from "./strings.ts";
import { Transcript } from "./transcript.tsx";
import { WaitingElsewhere } from "./waiting.tsx";
import { Tasks, Todos } from "./work.tsx";

export function ChatPage(): VNode {
  return (
    <>
      <Header />
      <Transcript key={state.opened?.path} />
      <div class="dock">
        <NoFolder />
        <WaitingElsewhere />
        <Tasks />
        <Todos />
        <Changes />
        <Composer />
      </div>
    </>
  );
}

function NoFolder(): VNode | null {
  const { setup } = state;
  if (!setup || setup.hasFolder || setup.mode === "chat") return null;
  return (
    <div class="notice no-folder" role="status">
      <p>{strings.noFolder}</p>
      <Button primary onClick={() => act("openFolder")}>
        {strings.openFolder}
      </Button>
    </div>
  );
}
