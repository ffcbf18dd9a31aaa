// A shorter echo, or one with no letters, may well be meant: think of brackets or the rule of a table.
const SHORTEST_ECHO = 10;

/** Drops the words with which a model repeats the end of the reply that it was asked to continue. */
export class OverlapFilter {
  private readonly earlier: string;
  private readonly spacing: string;
  private held: string | undefined = "";
  private foundAt = 0;

  constructor(reply: string) {
    this.earlier = reply.trim();
    this.spacing = reply.slice(reply.trimEnd().length);
    if (this.earlier === "") this.held = undefined;
  }

  add(text: string): string {
    if (this.held === undefined) return text;
    this.held += text;
    this.foundAt = this.earlier.indexOf(this.held.trimStart(), this.foundAt);
    return this.foundAt < 0 ? this.end() : "";
  }

  end(): string {
    const { held } = this;
    if (held === undefined) return "";
    this.held = undefined;
    const words = held.trimStart();
    const echo = this.echoLength(words);
    const rest = echo > 0 ? words.slice(echo) : held;
    return rest.startsWith(this.spacing) ? rest.slice(this.spacing.length) : rest;
  }

  private echoLength(words: string): number {
    if (words.startsWith(this.earlier)) return this.earlier.length;
    for (let length = Math.min(words.length, this.earlier.length); length > 0; length--) {
      const echo = words.slice(0, length);
      if (!this.earlier.endsWith(echo)) continue;
      // In bytes, since a Chinese character says as much as several letters.
      return Buffer.byteLength(echo) >= SHORTEST_ECHO && /\p{L}/u.test(echo) ? length : 0;
    }
    return 0;
  }
}
