import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.tsx";

interface FoldProps {
  icon: VNode;
  title: ComponentChildren;
  /** Only how it starts: from then on it is the person's. */
  open?: boolean;
  /** Not drawn while it is folded. */
  children(): ComponentChildren;
}

export function Fold({ icon, title, open: startsOpen = false, children }: FoldProps): VNode {
  const open = useSignal(startsOpen);
  return (
    <details class="fold" open={open.value} onToggle={(event) => (open.value = event.currentTarget.open)}>
      <summary>
        {icon}
        <span class="title">{title}</span>
        <Icon name={open.value ? "chevron-down" : "chevron-right"} />
      </summary>
      {open.value && <div class="folded">{children()}</div>}
    </details>
  );
}
