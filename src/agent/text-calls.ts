import { CALL_OPENING, type Call, findCalls } from "../chat/calls.ts";
import { textsAround } from "../chat/reply.ts";

// A model that writes on past its calls is making up their results.
const INVENTED = /<cmd:wait-tool-result\/>|<tool_result>/;

/** Takes the calls out of a reply in the text protocol, and lets the words before them stream. */
export class TextCallFilter {
  private passed = "";
  private held = "";
  private holdsCall = false;

  add(text: string): string {
    this.held += text;
    if (this.holdsCall) return "";
    const opening = this.held.indexOf(CALL_OPENING);
    const lastTag = this.held.lastIndexOf("<");
    const mayOpen = lastTag >= 0 && CALL_OPENING.startsWith(this.held.slice(lastTag));
    this.holdsCall = opening >= 0;
    const words = this.held.slice(0, this.holdsCall ? opening : mayOpen ? lastTag : undefined).trimEnd();
    this.held = this.held.slice(words.length);
    this.passed += words;
    return words;
  }

  /** Of a reply that did not end: an unfinished call is left out, since the model will write it anew. */
  abandon(): string {
    return this.holdsCall ? "" : this.held;
  }

  end(): { text: string; calls: Call[] } {
    const whole = this.passed + this.held;
    const found = findCalls(whole);
    if (found.length === 0) return { text: this.held, calls: [] };
    const [before = "", ...after] = textsAround(whole, found);
    const invented = after.findIndex((stretch) => INVENTED.test(stretch));
    const count = invented < 0 ? found.length : invented + 1;
    const later = after.slice(0, count).flatMap((stretch) => stretch.split(INVENTED, 1)[0]?.trim() || []);
    const text = [before.slice(this.passed.length).trimEnd(), ...later].join("\n\n");
    return {
      text: this.passed === "" ? text.trimStart() : text,
      calls: found.slice(0, count).map(({ call }) => call),
    };
  }
}
