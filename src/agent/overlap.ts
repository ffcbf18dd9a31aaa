import { openFenceAfter } from "../chat/fences.ts";
import { cueOf } from "../prompt/continuation.ts";

// A shorter echo, or one with no letters, may well be meant: think of brackets or the rule of a table.
const SHORTEST_ECHO = 10;
const RESTART_LENGTH = 20;

/**
 * Joins a continuation to its reply. The model is asked to begin by repeating the reply's end, which shows
 * exactly where the new words start. Not every model does just that.
 */
export class OverlapFilter {
  private readonly earlier: string;
  /** The reply's trailing whitespace, for as long as the continuation repeats it. */
  private spacing: string;
  private readonly inFence: boolean;
  private held: string | undefined = "";
  /** Where the reply has the words that are held. */
  private echo = { from: 0, to: 0 };

  constructor(reply: string) {
    this.earlier = reply.trim();
    this.spacing = reply.slice(reply.trimEnd().length);
    this.inFence = openFenceAfter(reply) !== undefined;
    if (this.earlier === "") this.held = undefined;
  }

  add(text: string): string {
    if (this.held === undefined) return this.withoutSpacing(text);
    this.held += text;
    const { earlier, echo } = this;
    if (echo.to > echo.from && earlier.startsWith(text, echo.to)) {
      echo.to += text.length;
      return "";
    }
    if (this.inFence && /^\s*`{1,3}[\w+-]*$/.test(this.held)) return "";
    const words = this.withoutReopenedFence(this.held).trimStart();
    const from = earlier.indexOf(words, echo.from);
    this.echo = { from, to: from + words.length };
    return from < 0 ? this.end() : "";
  }

  end(): string {
    if (this.held === undefined) return "";
    const held = this.withoutReopenedFence(this.held);
    this.held = undefined;
    const words = held.trimStart();
    const echo = this.echoLength(words, words === held);
    const rest = echo > 0 ? words.slice(echo) : this.gapBefore(held) + held;
    return this.withoutSpacing(rest);
  }

  private withoutSpacing(text: string): string {
    const { spacing } = this;
    const isRepeat = spacing.startsWith(text);
    this.spacing = isRepeat ? spacing.slice(text.length) : "";
    return isRepeat ? "" : text.slice(text.startsWith(spacing) ? spacing.length : 0);
  }

  private withoutReopenedFence(text: string): string {
    return this.inFence && !text.startsWith(cueOf(this.earlier))
      ? text.replace(/^\s*```[\w+-]+\n/, "")
      : text;
  }

  private echoLength(words: string, joined: boolean): number {
    const { earlier } = this;
    if (words.startsWith(earlier)) return earlier.length;
    const cue = cueOf(earlier);
    if (words.startsWith(cue)) return cue.length;
    for (let length = Math.min(words.length, earlier.length); length > 0; length--) {
      const echo = words.slice(0, length);
      if (!earlier.endsWith(echo)) continue;
      // In bytes, since a Chinese character says as much as several letters.
      const isLong = Buffer.byteLength(echo) >= SHORTEST_ECHO && /\p{L}/u.test(echo);
      const restartsWord =
        joined &&
        this.spacing === "" &&
        /^[A-Za-z][\w ]+$/.test(echo) &&
        /\s/.test(earlier.at(-length - 1) ?? "");
      return isLong || restartsWord ? length : 0;
    }
    return 0;
  }

  private gapBefore(text: string): string {
    if (this.earlier.length >= RESTART_LENGTH && text.startsWith(this.earlier.slice(0, RESTART_LENGTH)))
      return "\n\n";
    const startsSentence = !this.inFence && /[.!?]$/.test(this.earlier) && /^\p{Lu}/u.test(text);
    return startsSentence && this.spacing === "" ? " " : "";
  }
}
