import type { Row } from "./measure.ts";

const HEADINGS = ["Case", "ChatMD", "Floor", "pi", "÷ floor", "÷ pi", "Target", "Result"];

/** Markdown, padded so that it reads well in a terminal too. */
export function markdownTable(rows: readonly Row[]): string {
  const body = rows.map(cellsOf);
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...body.map((cells) => cells[column]?.length ?? 0)),
  );
  return [HEADINGS, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}

function cellsOf({ name, figures, target }: Row): string[] {
  const { chatmd, floor, pi } = figures;
  const figure = (value?: number): string =>
    value?.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 }) ?? "";
  const ratio = (other?: number): string => (other === undefined ? "" : (chatmd / other).toFixed(2));
  const verdict = target ? [target.text, target.isMet(figures) ? "met" : "**missed**"] : ["", ""];
  return [name, ...[chatmd, floor, pi].map(figure), ...[floor, pi].map(ratio), ...verdict];
}
