import { type Edit, growthOf } from "./edit.ts";
import { type Chat, reparse, sliceChat } from "./parse.ts";

/**
 * One version of a chat that is being edited. Edits that touch each other, as keystrokes and streamed words
 * do, are joined and not parsed until someone asks, so their cost does not depend on the chat's size.
 */
export class Revision {
  private whole: string | undefined;

  constructor(
    private parsed: Chat,
    private unparsed?: Edit,
  ) {}

  get length(): number {
    return this.parsed.length + (this.unparsed ? growthOf(this.unparsed) : 0);
  }

  after(edit: Edit): Revision {
    const both = this.unparsed && joined(this.unparsed, edit);
    return both ? new Revision(this.parsed, both) : new Revision(this.chat(), edit);
  }

  chat(): Chat {
    if (this.unparsed) this.parsed = reparse(this.parsed, this.unparsed);
    this.unparsed = undefined;
    return this.parsed;
  }

  slice(from: number, to: number): string {
    return from === to ? "" : sliceChat(this.chat(), from, to);
  }

  text(): string {
    this.whole ??= this.slice(0, this.length);
    return this.whole;
  }
}

function joined(first: Edit, second: Edit): Edit | undefined {
  const { from, to, insert } = first;
  const end = from + insert.length;
  if (second.from > end || second.to < from) return undefined;
  return {
    from: Math.min(from, second.from),
    to: to + Math.max(0, second.to - end),
    insert: insert.slice(0, Math.max(0, second.from - from)) + second.insert + insert.slice(second.to - from),
  };
}
