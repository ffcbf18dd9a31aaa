import type { VNode } from "preact";

const LINE_KINDS: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk" };

/** What a tool took or gave. Long lines wrap, so that nothing that is to be approved lies out of sight. */
export function Listing({ label, language, text }: { label: string; language: string; text: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the arrow keys scroll it
    <pre class={`listing ${language}`} role="group" aria-label={label} tabIndex={0}>
      {language === "diff" ? diffRuns(text) : text}
    </pre>
  );
}

/** Lines of one kind share an element, so that a whole new file is one. */
function diffRuns(diff: string): VNode[] {
  const runs: { kind?: string; text: string }[] = [];
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const kind = LINE_KINDS[line[0] ?? ""];
    const last = runs.at(-1);
    if (last && last.kind === kind) last.text += `${line}\n`;
    else runs.push({ kind, text: `${line}\n` });
  }
  return runs.map(({ kind, text }, index) => (
    <span key={index} class={kind}>
      {text}
    </span>
  ));
}
