import type { VNode } from "preact";

export function ChatList(): VNode {
  return <div />;
}
