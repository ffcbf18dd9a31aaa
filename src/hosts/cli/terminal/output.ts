import { relative } from "node:path";
import { codeOf } from "../../../common/failure.ts";
import { isInside } from "../../../common/paths.ts";
import { visible } from "../../../common/visible.ts";

let pending = "";
let guarded = false;

/** To stdout. What is written in one turn of the event loop goes out in one piece. */
export function print(text: string): void {
  if (pending === "") setImmediate(flush);
  pending += text;
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value)}\n`);
}

/** To stderr, as one or more whole lines. */
export function tell(text: string, style?: "dim" | "bold" | "warning"): void {
  tellPart(`${text}\n`, style);
}

export function tellPart(text: string, style?: "dim" | "bold" | "warning"): void {
  flush();
  const code =
    style && process.stderr.isTTY && !process.env.NO_COLOR && { dim: 2, bold: 1, warning: 33 }[style];
  process.stderr.write(code ? `\x1b[${code}m${visible(text)}\x1b[0m` : visible(text));
}

/** Counts down in place on a terminal, and says it once elsewhere. Returns what clears it. */
export function countDown(waitMs: number, text: (seconds: number) => string): () => void {
  const endsAt = Date.now() + waitMs;
  const current = (): string => text(Math.ceil((endsAt - Date.now()) / 1000));
  if (!process.stderr.isTTY) {
    tell(current());
    return () => {};
  }
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    if (timer) process.stderr.write("\r\x1b[K");
    clearTimeout(timer);
    timer = undefined;
  };
  const tick = (): void => {
    stop();
    if (Date.now() >= endsAt) return;
    tellPart(current(), "dim");
    timer = setTimeout(tick, (endsAt - Date.now()) % 1000 || 1000);
  };
  tick();
  return stop;
}

export function flush(): void {
  if (pending === "") return;
  // A reader that has seen enough, such as `head`, must not end the run: the chat file is still being written.
  if (!guarded) process.stdout.on("error", rethrowUnlessClosed);
  guarded = true;
  process.stdout.write(process.stdout.isTTY ? visible(pending.replaceAll("\r\n", "\n")) : pending);
  pending = "";
}

function rethrowUnlessClosed(error: Error): void {
  if (codeOf(error) !== "EPIPE") throw error;
}

/** From the current folder, if it lies there. */
export function shownPath(path: string): string {
  return isInside(process.cwd(), path) ? relative(".", path) : path;
}

/** Columns that line up. The last one is not padded. */
export function printTable(rows: readonly (readonly string[])[]): void {
  // An East Asian character takes two cells.
  const width = (cell = ""): number =>
    cell.replace(/[\u2e80-\u9fff\uac00-\ud7a3\uff00-\uff60]/g, "..").length;
  const widths =
    rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, width(row[column])), 0)) ?? [];
  for (const row of rows) {
    const cells = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - width(cell)));
    print(`${cells.join("  ").trimEnd()}\n`);
  }
}
