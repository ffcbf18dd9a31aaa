import { relative } from "node:path";
import { codeOf } from "../../../common/failure.ts";
import { isInside } from "../../../common/paths.ts";
import { visible } from "../../../common/visible.ts";
import { EXIT } from "../command.ts";
import { strings } from "../strings.ts";
import { cellsOf, PLAIN_STYLE, showStatus, write } from "./screen.ts";

const STYLE_CODES = {
  bold: "1",
  dim: "2",
  italic: "3",
  strike: "9",
  warning: "33",
  code: "36",
  heading: "1;35",
};

export type Style = keyof typeof STYLE_CODES;

let pending = "";
let guarded = false;
let progressGuarded = false;
let lost = false;

/** To stdout. What is written in one turn of the event loop goes out in one piece. */
export function print(text: string): void {
  printVerbatim(process.stdout.isTTY ? visible(text.replaceAll("\r\n", "\n")) : text);
}

/** For text whose only control characters are our own. */
export function printVerbatim(text: string): void {
  if (pending === "") setImmediate(flush);
  pending += text;
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value)}\n`);
}

/** To stderr, as one or more whole lines. */
export function tell(text: string, style?: Style): void {
  tellPart(`${text}\n`, style);
}

export function tellPart(text: string, style?: Style): void {
  flush();
  // As with stdout, a reader that has left must not end the run.
  if (!progressGuarded) process.stderr.on("error", () => {});
  progressGuarded = true;
  write(process.stderr, styled(visible(text), style && showsStyles(process.stderr) ? [style] : []));
}

export function showsStyles(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && !process.env.NO_COLOR;
}

export function styled(text: string, styles: readonly Style[]): string {
  const codes = styles.map((style) => STYLE_CODES[style]).join(";");
  return text && codes ? `\x1b[${codes}m${text}${PLAIN_STYLE}` : text;
}

/** On a terminal, shows how long a wait has lasted, from `first` seconds on. Returns what ends this. */
export function showWait(text: (seconds: number) => string, first = 1): () => void {
  let seconds = first;
  const tick = (): void => {
    if (!process.stderr.isTTY) return;
    flush();
    showStatus(text(seconds++));
    timer = setTimeout(tick, 1000);
  };
  let timer = setTimeout(tick, first * 1000);
  return () => {
    clearTimeout(timer);
    showStatus("");
  };
}

export function flush(): void {
  if (pending === "") return;
  // A reader that has seen enough, such as `head`, must not end the run: the chat file is still being written.
  if (!guarded) process.stdout.on("error", onOutputError);
  guarded = true;
  write(process.stdout, pending);
  pending = "";
}

/** The run goes on, but a script must learn that its output is cut short. */
function onOutputError(error: Error): void {
  if (codeOf(error) === "EPIPE" || lost) return;
  lost = true;
  tell(`chatmd: ${strings.outputLost(error.message)}`);
  process.on("exit", () => {
    process.exitCode ||= EXIT.failed;
  });
}

/** From the current folder, if it lies there. */
export function shownPath(path: string): string {
  return isInside(process.cwd(), path) ? relative(".", path) : path;
}

/** Columns that line up. The last one is not padded. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const widths =
    rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, cellsOf(row[column])), 0)) ?? [];
  for (const row of rows) {
    const cells = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - cellsOf(cell)));
    print(`${cells.join("  ").trimEnd()}\n`);
  }
}
