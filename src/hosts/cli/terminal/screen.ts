// Keeps a run's output apart from the last row, which holds a message that is being typed, or else a status.
import { visible } from "../../../common/visible.ts";

export const PLAIN_STYLE = "\x1b[0m";
const ERASE_ROW = "\r\x1b[K";
const PROMPT = "» ";

/** The last row on the screen, while a message is being typed. */
let typedRow = "";
/** Output that waits for its line's end, or for the message's. */
let held = "";
let isRowOpen = false;
let hasStatus = false;

export function write(stream: NodeJS.WriteStream, text: string): void {
  if (!stream.isTTY) stream.write(text);
  else if (typedRow) writeAboveTyped(text);
  else if (text) {
    showStatus("");
    isRowOpen = !text.endsWith("\n") && !text.endsWith(`\n${PLAIN_STYLE}`);
    stream.write(text);
  }
}

function writeAboveTyped(text: string): void {
  const end = text.lastIndexOf("\n") + 1;
  if (end > 0) {
    process.stderr.write(ERASE_ROW + held + text.slice(0, end) + PLAIN_STYLE + typedRow);
    held = "";
  }
  held += text.slice(end);
}

/** Until the next output. It gives way to typing, and to a line that has not ended. */
export function showStatus(text: string): void {
  if (typedRow || isRowOpen || !(text || hasStatus)) return;
  process.stderr.write(ERASE_ROW + fitting(charactersOf(text), rowWidth()).join(""));
  hasStatus = text !== "";
}

/** It takes one row, so only the part around the cursor shows. With no text, the row goes. */
export function showTyped(text: string, cursor = text.length): void {
  const room = rowWidth() - PROMPT.length;
  const after = fitting(charactersOf(text.slice(cursor, cursor + room)), room / 2).join("");
  const earlier = charactersOf(text.slice(Math.max(0, cursor - room - 1), cursor)).reverse();
  const before = fitting(earlier, room - cellsOf(after))
    .reverse()
    .join("");
  replaceTyped(text && PROMPT + before + after + "\b".repeat(cellsOf(after)));
}

/** Leaves the whole message on the screen, and lets the output go on below it. */
export function showSent(text: string): void {
  replaceTyped("", `${PROMPT}${visible(text)}\n`);
}

function replaceTyped(row: string, lines = ""): void {
  if (row === typedRow && !lines) return;
  process.stderr.write((isRowOpen ? "\n" : ERASE_ROW) + lines + row);
  typedRow = row;
  isRowOpen = hasStatus = false;
  if (row) return;
  write(process.stderr, held);
  held = "";
}

/** Less the last cell, where a terminal may wrap. */
function rowWidth(): number {
  return (process.stderr.columns || 80) - 1;
}

function charactersOf(text: string): string[] {
  return [...visible(text.replaceAll("\n", "↵").replaceAll("\t", " "))];
}

function fitting(characters: readonly string[], cells: number): string[] {
  let used = 0;
  return characters.filter((character) => {
    used += cellsOf(character);
    return used <= cells;
  });
}

/** An East Asian character takes two. */
export function cellsOf(text = ""): number {
  return text.replace(/[\u2e80-\u9fff\uac00-\ud7a3\uff00-\uff60]/g, "..").length;
}
