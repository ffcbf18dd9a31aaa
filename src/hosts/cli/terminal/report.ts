import { fstatSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { RunEvent } from "../../../agent/events.ts";
import { formatTodos } from "../../../agent/todos.ts";
import { strings as reviewStrings } from "../../../app/review/strings.ts";
import { withLf } from "../../../common/line-ends.ts";
import { strings } from "../strings.ts";
import { print, printVerbatim, showsStyles, showWait, tell, tellPart } from "./output.ts";

const SUMMARY_WIDTH = 200;

interface Report {
  onEvent(event: RunEvent): void;
  end(): void;
}

/** As `plainReport`, but with the reply's Markdown styled where stdout can show that. */
export async function styledReport(): Promise<Report> {
  // `process.stdout` is slow to set up, so a pipe or a file is ruled out first.
  if (!fstatSync(1).isCharacterDevice() || !showsStyles(process.stdout)) return plainReport();
  const { markdownWriter } = await import("./markdown.ts");
  return plainReport(() => markdownWriter(printVerbatim));
}

/** The reply goes to stdout, and all else to stderr. */
export function plainReport(startReply = (): typeof print => print): Report {
  let printReply = startReply();
  const hasOpenLine = { reply: false, aside: false };
  let outputShown = false;
  let stopWait: (() => void) | undefined;

  function endWait(): void {
    stopWait?.();
    stopWait = undefined;
  }

  function beginWait(text: (seconds: number) => string): void {
    endWait();
    // Through a pipe, the reply's open line may stand on the same row.
    if (!hasOpenLine.reply) stopWait = showWait(text);
  }

  function countDown(attempt: number, waitSeconds: number): void {
    const text = (seconds: number): string =>
      seconds < waitSeconds
        ? strings.retrying(attempt, waitSeconds - seconds)
        : strings.waiting(seconds - waitSeconds);
    endWait();
    if (process.stderr.isTTY) stopWait = showWait(text, 0);
    else tell(strings.retrying(attempt, waitSeconds));
  }

  function endAside(): void {
    if (hasOpenLine.aside) tell("");
    hasOpenLine.aside = false;
  }

  function endReply(): void {
    if (hasOpenLine.reply) printReply("\n");
    hasOpenLine.reply = false;
  }

  function endLines(): void {
    endAside();
    endReply();
  }

  function end(): void {
    endWait();
    endLines();
  }

  /** A reply that breaks goes on where it stopped, and a pipe must get it in one piece. */
  function interruptReply(): void {
    if (hasOpenLine.reply && process.stdout.isTTY) endReply();
  }

  function stream(kind: "reply" | "aside", text: string): void {
    if (text === "") return;
    endWait();
    if (kind === "reply") {
      endAside();
      printReply(text);
    } else {
      interruptReply();
      tellPart(text, "dim");
    }
    hasOpenLine[kind] = !text.endsWith("\n");
  }

  function line(text: string, style?: "dim" | "warning"): void {
    endLines();
    tell(text, style);
  }

  function interject(text: string): void {
    endAside();
    interruptReply();
    tell(text, "warning");
  }

  function onEvent(event: RunEvent): void {
    switch (event.type) {
      case "request":
        beginWait(strings.waiting);
        break;
      case "callStarted":
        endAside();
        interruptReply();
        beginWait((seconds) => strings.writingCall(event.name, seconds));
        break;
      case "replyEnd":
        endWait();
        break;
      case "text":
        stream("reply", event.text);
        break;
      case "thinking":
      case "progress":
        if (event.type === "progress" && event.name === "run_command") outputShown = true;
        stream("aside", withLf(stripVTControlCharacters(event.text)));
        break;
      case "call":
        endWait();
        line(`→ ${firstLine(event.summary)}`);
        break;
      case "result": {
        // Below a command's output, what is news is how it ended.
        const news = outputShown ? event.text.slice(event.text.trimEnd().lastIndexOf("\n") + 1) : event.text;
        if (event.isError) line(`  ✗ ${event.name}: ${firstLine(news, 2 * SUMMARY_WIDTH)}`, "warning");
        outputShown = false;
        break;
      }
      case "retry":
        interject(event.reason);
        countDown(event.attempt, Math.ceil(event.waitMs / 1000));
        break;
      case "todos":
        line(formatTodos(event.todos), "dim");
        break;
      case "queue":
        line(strings[event.lane](firstLine(event.text)), "dim");
        break;
      case "changes":
        line(reviewStrings.changed(event.files, event.added, event.removed), "dim");
        break;
      case "delegated":
        line(strings.delegated(event.path), "dim");
        break;
      case "paused":
        line(event.message, "warning");
        break;
      case "warning":
        interject(event.message);
        break;
      case "status":
        line(event.message, "dim");
        break;
    }
    // A fence that one reply left open must not swallow the next.
    if (event.type === "call" || (event.type === "queue" && event.lane === "admitted"))
      printReply = startReply();
  }

  return { onEvent, end };
}

function firstLine(text: string, width = SUMMARY_WIDTH): string {
  const [line = ""] = text.slice(0, width).split("\n", 1);
  return line.length < text.trimEnd().length ? `${line} …` : line;
}
