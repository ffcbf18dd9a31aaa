import type { VNode } from "preact";

export function Counts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="counts">
      <span class="plus">+{added}</span> <span class="minus">−{removed}</span>
    </span>
  );
}
