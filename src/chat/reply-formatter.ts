import { guardBodyStart, tidy } from "./body.ts";
import { CALL_OPENING, type Call, formatCall } from "./calls.ts";
import { openFenceAfter } from "./fences.ts";
import { escapeMarkers, mayBecomeMarker, sectionMarker } from "./markers.ts";
import { formatNote, type Note } from "./notes.ts";
import { encodeReferences, reference } from "./references.ts";
import { type SignatureLine, splitSections } from "./reply.ts";

type Kind = "text" | "thinking";

/** The section that the block ends in. */
interface OpenSection {
  /** Undefined when nothing more may be added to it. */
  readonly kind: Kind | undefined;
  readonly written: string;
  /** `midTag`: a reply that goes on stopped where a marker or tag may have begun. */
  readonly next: "lineStart" | "midLine" | "midTag";
}

const SPECIAL = /<(?=(?:cmd:)?tool_call>)|:(?=:[0-9a-f]{8}[^\S\n]*(?:\n|$))/g;
const TAGS = [CALL_OPENING, "<tool_call>", "<!-- chatmd"];
const UNFINISHED = /(?:<[^<]{0,14}|&(?:#(?:x[0-9A-F]{0,6})?)?|:(?::[0-9a-f]{0,8})?|[\ud800-\udbff])$/;

/**
 * Turns a streamed reply into the text to append to its block. It holds back whatever the next characters
 * could give another meaning, and trailing whitespace, which an editor might trim.
 */
export class ReplyFormatter {
  private open: OpenSection;
  private held = { kind: "text" as Kind, text: "" };
  private started: boolean;

  /** `body` is the text of the reply that goes on, if any. */
  constructor(
    body = "",
    private exact = false,
  ) {
    const { name, text = "" } = splitSections(body).at(-1) ?? {};
    this.started = body !== "";
    // A marker, or a line that was escaped as one, must stay a whole line.
    const lastLine = text.slice(text.lastIndexOf("\n") + 1);
    const endsInMarker = text === "" && body !== "" && !body.endsWith("\n");
    const extendable = name === "text" && !endsInMarker && escapeMarkers(lastLine) === lastLine;
    this.open = { kind: extendable ? name : undefined, written: text, next: positionAfter(text) };
  }

  /** Whether the block ends in words that the next ones would join. */
  get isInText(): boolean {
    return this.open.kind === "text" && this.open.written !== "";
  }

  add(kind: Kind, text: string): string {
    if (text === "") return "";
    let ended = "";
    if (kind !== this.held.kind) {
      ended = this.endPiece();
      this.closeSection();
    }
    const pending = this.held.text + text;
    const length =
      text.trim() === ""
        ? 0
        : safeLength(pending.trimEnd(), this.open.kind !== kind || this.open.next === "lineStart");
    this.held = { kind, text: length === 0 ? pending : pending.slice(length) };
    return ended + this.write(kind, pending.slice(0, length));
  }

  sign({ model, key }: SignatureLine): string {
    // Even blank thinking is kept whole, since its signature covers it.
    const rest = this.held.kind === "thinking" ? this.write("thinking", this.takeHeld()) : this.endPiece();
    const lead = this.open.kind === "thinking" ? "\n" : this.startSection("thinking");
    this.closeSection();
    return `${rest}${lead}${encodeReferences(model, /\n|^\s/g)}::${key}`;
  }

  end(calls: readonly Call[], note: Note): string {
    let text = this.endPiece();
    if (calls.length > 0) {
      const { kind, written } = this.open;
      const wouldBeQuoted = openFenceAfter(written) !== undefined;
      text += kind === "text" && !wouldBeQuoted ? this.lineEnd() : this.startSection("text");
      text += escapeMarkers(calls.map(formatCall).join("\n"));
      this.started = true;
    }
    this.closeSection();
    return `${text}${this.lineEnd()}${formatNote({ ...note, exact: this.exact || undefined })}\n`;
  }

  private endPiece(): string {
    const { kind } = this.held;
    const text = this.takeHeld();
    const underWay = this.open.kind === kind && this.open.written !== "";
    return underWay || text.trim() !== "" ? this.write(kind, text) : "";
  }

  private takeHeld(): string {
    const { kind, text } = this.held;
    this.held = { kind, text: "" };
    return text;
  }

  private write(kind: Kind, text: string): string {
    if (text === "") return "";
    const lead = this.open.kind === kind ? "" : this.startSection(kind);
    const escaped = this.escape(text);
    this.open = { kind, written: this.open.written + escaped, next: "midLine" };
    this.started = true;
    return lead + escaped;
  }

  private escape(text: string): string {
    const { next } = this.open;
    const encoded =
      next === "midTag"
        ? reference(text) + encodeReferences(text.slice(1), SPECIAL)
        : encodeReferences(text, SPECIAL);
    // A full stop stands in for the parts of the first and last lines that lie outside this chunk.
    const before = next === "lineStart" ? "" : ".";
    const after = /^[^\S\n]*(?:\n|$)/.test(encodeReferences(this.held.text)) ? "" : ".";
    const escaped = (this.started ? escapeMarkers : guardBodyStart)(before + encoded + after);
    return escaped.slice(before.length, escaped.length - after.length);
  }

  private startSection(kind: Kind): string {
    const lead = this.lineEnd() + sectionMarker(kind);
    this.closeSection();
    this.open = { ...this.open, kind };
    this.started = true;
    return lead;
  }

  private closeSection(): void {
    this.exact ||= tidy(this.open.written) !== this.open.written;
    this.open = { kind: undefined, written: "", next: "lineStart" };
  }

  private lineEnd(): string {
    return this.started ? "\n" : "";
  }
}

function positionAfter(written: string): OpenSection["next"] {
  if (written === "" || written.endsWith("\n")) return "lineStart";
  const text = written.trimEnd();
  return /[<&#]/.test(text.slice(safeLength(text, true))) ? "midTag" : "midLine";
}

/** How much of `text` can be written whatever follows it. The part written never ends in whitespace. */
function safeLength(text: string, atLineStart: boolean): number {
  const lineStart = text.lastIndexOf("\n") + 1;
  const [tail = ""] = UNFINISHED.exec(text.slice(-16)) ?? [];
  const harmless = tail.startsWith("<") && !TAGS.some((tag) => tag.startsWith(tail));
  const unfinished = harmless ? (UNFINISHED.exec(tail.slice(1))?.[0] ?? "") : tail;
  const marker = (lineStart > 0 || atLineStart) && mayBecomeMarker(text.slice(lineStart));
  return text.slice(0, marker ? lineStart : text.length - unfinished.length).trimEnd().length;
}
