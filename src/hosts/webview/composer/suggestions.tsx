import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { request, showFailure } from "../bridge.ts";
import type { Suggestion } from "../chat-protocol.ts";
import { Icon } from "../ui/icon.tsx";
import { attach, changeDraft, messageBox } from "./draft.ts";
import { strings } from "./strings.ts";

/** `/` counts only at the start. Chinese puts no space before an `@`, but an address has a letter there. */
const TRIGGER = /(?:^\/|(?<![\w.+-])@)[^\s@]*$/;

const ICONS: Readonly<Record<Suggestion["kind"], string>> = {
  file: "file",
  folder: "folder",
  selection: "selection",
  problems: "warning",
  action: "fold",
  skill: "book",
  template: "new-file",
  prompt: "plug",
};

/** The `@word` or `/word` that ends at the caret. */
const typed = signal<{ readonly word: string; readonly start: number }>();
const found = signal<readonly Suggestion[]>([]);
const activeIndex = signal(0);

const offered = computed(() => {
  const word = typed.value?.word;
  if (!word?.startsWith("/")) return word ? found.value : [];
  const wanted = word.slice(1).toLowerCase();
  const at = ({ label }: Suggestion): number => label.toLowerCase().indexOf(wanted);
  return found.value.filter((suggestion) => at(suggestion) >= 0).sort((a, b) => at(a) - at(b));
});

export const activeId = computed(() =>
  offered.value.length > 0 ? `suggestion-${activeIndex.value}` : undefined,
);

/** Call when the text or the caret has changed. */
export function updateSuggestions({ value, selectionStart }: HTMLTextAreaElement): void {
  const match = TRIGGER.exec(value.slice(0, selectionStart));
  const last = typed.peek()?.word;
  const word = match?.[0];
  if (word === last) return;
  typed.value = match ? { word: match[0], start: match.index } : undefined;
  activeIndex.value = 0;
  if (word?.[0] !== last?.[0]) found.value = [];
  if (word?.[0] === "@") listMentions(word).catch(showFailure);
  else if (word && last?.[0] !== "/") listSlash().catch(showFailure);
}

async function listMentions(word: string): Promise<void> {
  const mentions = await request("mentions", word.slice(1));
  if (typed.peek()?.word === word) found.value = mentions;
}

async function listSlash(): Promise<void> {
  const show = (list: readonly Suggestion[]): void => {
    if (typed.peek()?.word[0] === "/") found.value = list;
  };
  const commands = await request("slashCommands");
  show(commands);
  show([...commands, ...(await request("mcpPrompts"))]);
}

export function closeSuggestions(): void {
  typed.value = undefined;
}

/** False when the key is not the list's. */
export function suggestionKey({ key, shiftKey }: KeyboardEvent): boolean {
  const { length } = offered.peek();
  const chosen = offered.peek()[activeIndex.peek()];
  const step = { ArrowDown: 1, ArrowUp: length - 1 }[key];
  if (!chosen || shiftKey) return false;
  if (step !== undefined) {
    activeIndex.value = (activeIndex.peek() + step) % length;
    document.getElementById(`suggestion-${activeIndex.peek()}`)?.scrollIntoView({ block: "nearest" });
  } else if (key === "Escape") closeSuggestions();
  else if (key === "Enter" || key === "Tab") accept(chosen).catch(showFailure);
  else return false;
  return true;
}

async function accept(suggestion: Suggestion): Promise<void> {
  const box = messageBox.current;
  const { word = "", start = 0 } = typed.peek() ?? {};
  if (!box) return;
  const write = (text: string, end: number): void => {
    // The caret stays where it is among whatever was typed meanwhile.
    const caret = Math.max(box.selectionStart, end) + text.length - (end - start);
    box.setRangeText(text, start, end);
    box.setSelectionRange(caret, caret);
    changeDraft({ text: box.value });
  };
  closeSuggestions();
  write("", start + word.length);
  const added = await request("accept", suggestion);
  box.focus();
  if (!added) return;
  write(added.text, start);
  attach(added.attachments);
}

export function Suggestions(): VNode | null {
  if (offered.value.length === 0) return null;
  return (
    <div
      id="suggestions"
      class="menu suggestions"
      role="listbox"
      aria-label={strings.suggestions}
      tabIndex={0}
    >
      {offered.value.map((suggestion, index) => (
        <button
          key={`${suggestion.kind} ${suggestion.value}`}
          id={`suggestion-${index}`}
          type="button"
          class="menu-item"
          role="option"
          tabIndex={-1}
          aria-selected={index === activeIndex.value}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => accept(suggestion).catch(showFailure)}
        >
          <Icon name={ICONS[suggestion.kind]} />
          <span class="ellipsis">
            {suggestion.label}{" "}
            {suggestion.detail !== suggestion.label && <span class="detail">{suggestion.detail}</span>}
          </span>
        </button>
      ))}
    </div>
  );
}
