import { CALL_OPENING, type Call, findCalls } from "../chat/calls.ts";
import { openFenceAfter } from "../chat/fences.ts";
import { textsAround } from "../chat/reply.ts";
import { readLiveValue } from "../chat/values.ts";

// A model that writes on past its calls is making up their results.
const INVENTED = /<cmd:wait-tool-result\/>|<tool_result>/;
const CLOSED_IN_LINE = /(<\/cmd:(?:param|tool_name)>)[ \t]*(<\/cmd:tool_call>)/g;

/** Takes the calls out of a reply in the text protocol, and lets the words before them stream. */
export class TextCallFilter {
  private passed: string;
  private held = "";
  private holdsCall = false;

  /** A call in a fence that `earlierText` left open is still only quoted. */
  constructor(earlierText: string) {
    const fence = openFenceAfter(earlierText);
    this.passed = fence ? `${fence}\n` : "";
  }

  add(text: string): string {
    this.held += text;
    if (this.holdsCall || text.trim() === "") return "";
    const opening = this.held.indexOf(CALL_OPENING);
    const lastTag = this.held.lastIndexOf("<");
    const mayOpen = lastTag >= 0 && CALL_OPENING.startsWith(this.held.slice(lastTag));
    this.holdsCall = opening >= 0;
    const words = this.held.slice(0, this.holdsCall ? opening : mayOpen ? lastTag : undefined).trimEnd();
    this.held = this.held.slice(words.length);
    this.passed += words;
    return words;
  }

  /** Of a reply whose calls must not run. They are left out, since the model will write them anew. */
  abandon(): string {
    const { text, calls } = this.end();
    return calls.length > 0 ? text : this.held;
  }

  end(): { text: string; calls: Call[] } {
    const written = this.passed + this.held.replace(CLOSED_IN_LINE, "$1\n$2");
    // Closing a call that was cut off lets the model be told so.
    const whole = `${written}\n</cmd:tool_call>`;
    const found = findCalls(whole, readLiveValue).filter(({ start }) => !isIndentedCode(whole, start));
    if (found.length === 0) return { text: this.held, calls: [] };
    const [before = "", ...after] = textsAround(written, found);
    const invented = after.findIndex((piece) => INVENTED.test(piece));
    const count = invented < 0 ? found.length : invented + 1;
    const later = after.slice(0, count).flatMap((piece) => piece.split(INVENTED, 1)[0]?.trim() || []);
    const text = [before.slice(this.passed.length).trimEnd(), ...later].join("\n\n");
    const calls = found
      .slice(0, count)
      .map(({ call, start, end }) =>
        end > written.length ? { name: call.name, arguments: {}, malformed: written.slice(start) } : call,
      );
    return { text: this.passed === "" ? text.trimStart() : text, calls };
  }
}

export function isIndentedCode(text: string, start: number): boolean {
  return /^(?: {4}|\t|[ \t]*>)/.test(text.slice(text.lastIndexOf("\n", start) + 1, start));
}
