import type { VNode } from "preact";

export function FirstStart(): VNode {
  return <div />;
}
