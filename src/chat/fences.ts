const FENCE_LINE = /^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}|~{3,})(.*)$/gm;

/** The code fence that is still open after `text`, given the one that was open before it. */
export function openFenceAfter(text: string, before?: string): string | undefined {
  let open = before;
  if (!text.includes("```") && !text.includes("~~~")) return open;
  for (const [, fence = "", label = ""] of text.matchAll(FENCE_LINE)) {
    if (open === undefined) open = label.includes("`") ? undefined : fence;
    else if (fence.startsWith(open) && label.trim() === "") open = undefined;
  }
  return open;
}

/** Returns a test for whether a position lies in a fence or a code span. Ask in rising order. */
export function codeTracker(text: string, start = 0): (position: number) => boolean {
  let lineStart = start;
  let fence: string | undefined;
  let counted = start;
  let inSpan = false;
  return (position) => {
    const passed = text.slice(counted, position);
    const lastLine = passed.lastIndexOf("\n") + 1;
    if (lastLine > 0) {
      fence = openFenceAfter(text.slice(lineStart, counted + lastLine), fence);
      lineStart = counted + lastLine;
      inSpan = false;
    }
    const backticks = passed.slice(lastLine).match(/`+/g)?.length ?? 0;
    if (backticks % 2 === 1) inSpan = !inSpan;
    counted = position;
    return fence !== undefined || inSpan;
  };
}

/** Puts text in a fence that nothing in it can close. */
export function fenced(text: string, label = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${label}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}
