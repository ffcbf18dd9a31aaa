import type { VNode } from "preact";

export function ChatPage(): VNode {
  return <div />;
}
