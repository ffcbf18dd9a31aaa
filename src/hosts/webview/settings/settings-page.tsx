import type { VNode } from "preact";

export function SettingsPage(): VNode {
  return <div />;
}
