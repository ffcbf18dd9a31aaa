import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusMessageBox } from "../composer/draft.ts";
import { strings } from "../strings.ts";
import { Input } from "./form.tsx";
import { Icon } from "./icon.tsx";
import { isComposing } from "./keys.ts";

const MARGIN = 6;
const FILTERED_FROM = 12;

export interface MenuItem {
  readonly label: string;
  readonly detail?: string;
  readonly icon?: string;
  /** Set, to true or false, on an item that is one of several choices. */
  readonly checked?: boolean;
  choose(): void;
}

interface MenuProps {
  /** The button's name for a screen reader, and its tooltip. */
  label: string;
  /** What the button shows. */
  children: ComponentChildren;
  items: readonly MenuItem[];
  class?: string;
  /** Any number of items may be checked, and choosing one leaves the menu open. */
  multiple?: boolean;
  onOpen?(): void;
}

export function Menu({ label, children, onOpen, class: look = "chip", ...list }: MenuProps): VNode {
  const open = useSignal(false);
  const button = useRef<HTMLButtonElement>(null);
  const toggle = (): void => {
    open.value = !open.value;
    if (open.value) onOpen?.();
  };
  return (
    <>
      <button
        ref={button}
        type="button"
        class={look}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open.value}
        onClick={toggle}
      >
        {children}
      </button>
      {open.value && button.current && (
        <Popup {...list} label={label} anchor={button.current} close={() => (open.value = false)} />
      )}
    </>
  );
}

type PopupProps = Pick<MenuProps, "label" | "items" | "multiple"> & { anchor: HTMLElement; close(): void };

function Popup({ label, items, multiple, anchor, close }: PopupProps): VNode {
  const menu = useRef<HTMLDivElement>(null);
  const stops = (): HTMLElement[] => [
    ...(menu.current?.querySelectorAll<HTMLElement>("input, button") ?? []),
  ];
  const filter = useSignal("");
  const hasFilter = items.length >= FILTERED_FROM;
  const wanted = filter.value.trim().toLowerCase();
  const shown = items.filter(
    (item) => item.checked === undefined || item.label.toLowerCase().includes(wanted),
  );
  useLayoutEffect(() => {
    if (!menu.current) return;
    menu.current.showPopover();
    place(menu.current, anchor.getBoundingClientRect());
    const current = multiple || hasFilter ? -1 : items.findIndex(({ checked }) => checked);
    (stops()[Math.max(current, 0)] ?? menu.current).focus();
  }, [items.length]);

  const leave = (): void => {
    anchor.focus();
    close();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    const all = stops();
    const at = all.indexOf(document.activeElement as HTMLElement);
    const isTyping = hasFilter && at === 0;
    const step = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1 }[event.key];
    const next = step ?? (isTyping ? undefined : { Home: 0, End: -1 }[event.key]);
    if (next !== undefined) all.at(next)?.focus();
    else if (isTyping && wanted && event.key === "Enter") all[1]?.click();
    else if (event.key === "Escape" || event.key === "Tab") leave();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget !== anchor && !menu.current?.contains(relatedTarget as Node | null)) close();
  };
  const choice = multiple ? "menuitemcheckbox" : "menuitemradio";
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it handles the keys of the filter and the menu in it
    <div ref={menu} class="menu" popover="manual" tabIndex={-1} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      {hasFilter && (
        <Input label={strings.filter} value={filter.value} set={(text) => (filter.value = text)} />
      )}
      <div role="menu" aria-label={label}>
        {shown.map((item, index) => (
          <button
            // By place, so that the focus stays when a list arrives.
            key={index}
            type="button"
            class="menu-item"
            {...(item.checked === undefined
              ? { role: "menuitem" }
              : { role: choice, "aria-checked": item.checked })}
            onClick={({ detail: clicks }) => {
              if (!multiple) leave();
              // Whoever picks a setting with the pointer types next. The keyboard keeps its place.
              if (!multiple && item.checked !== undefined && clicks > 0) focusMessageBox();
              item.choose();
            }}
          >
            <Icon name={item.checked ? "check" : (item.icon ?? "blank")} />
            <span class="label">{item.label}</span>
            {item.detail && <span class="detail">{item.detail}</span>}
          </button>
        ))}
      </div>
    </div>
  );
}

/** On the side of its button that has more room, and inside the panel. */
function place({ style, offsetWidth }: HTMLElement, { left, top, bottom }: DOMRect): void {
  const below = innerHeight - bottom > top;
  style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - offsetWidth - MARGIN))}px`;
  style.top = below ? `${bottom + 2}px` : "auto";
  style.bottom = below ? "auto" : `${innerHeight - top + 2}px`;
  style.maxHeight = `${(below ? innerHeight - bottom : top) - 2 * MARGIN}px`;
}
