import type { VNode } from "preact";

const LINE_KINDS: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk" };

/** What a tool took or gave. Long lines wrap, so that nothing that is to be approved lies out of sight. */
export function Listing({ label, language, text }: { label: string; language: string; text: string }): VNode {
  const lines = (): VNode[] =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line, index) => (
        <span key={index} class={LINE_KINDS[line[0] ?? ""]}>
          {line}
          {"\n"}
        </span>
      ));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the arrow keys scroll it
    <pre class={`listing ${language}`} role="group" aria-label={label} tabIndex={0}>
      {language === "diff" ? lines() : text}
    </pre>
  );
}
