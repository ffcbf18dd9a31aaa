import "./chat.css";
import type { VNode } from "preact";
import { state } from "../bridge.ts";
import { Composer } from "../composer/composer.tsx";
import { Changes } from "../review/changes.tsx";
import { Header } from "./header.tsx";
import { Transcript } from "./transcript.tsx";
import { WaitingElsewhere } from "./waiting.tsx";
import { Tasks, Todos } from "./work.tsx";

export function ChatPage(): VNode {
  return (
    <>
      <Header />
      <Transcript key={state.opened?.path} />
      <div class="dock">
        <WaitingElsewhere />
        <Tasks />
        <Todos />
        <Changes />
        <Composer />
      </div>
    </>
  );
}
