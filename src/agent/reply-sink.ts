import { type Call, callFromJson, withSettledTypes } from "../chat/calls.ts";
import type { Note } from "../chat/notes.ts";
import type { ReplyFormatter } from "../chat/reply-formatter.ts";
import type { ReplyEvent, StreamedCall, Usage } from "../providers/reply.ts";
import type { GrowingReply } from "./growing-reply.ts";
import { OverlapFilter } from "./overlap.ts";
import type { Prompt, Run } from "./run.ts";
import { storeSignature } from "./signatures.ts";
import { addSpending, spendingOf } from "./spending.ts";
import { TextCallFilter } from "./text-calls.ts";

/** Where a reply begins: what was said just before it, and the note of the block that it goes on in. */
export interface ReplyStart {
  readonly formatter: ReplyFormatter;
  readonly earlierText: string;
  readonly earlierNote: Note;
}

type Thought = Extract<ReplyEvent, { type: "thinking" | "signature" }>;

/** Takes one streamed reply to the file and to the host. */
export class ReplySink {
  /** Whether the model has produced anything at all. */
  heard = false;
  /** Its words, without thinking and calls. */
  said = "";
  usage: Usage | undefined;
  private readonly overlap: OverlapFilter;
  private readonly textCalls: TextCallFilter | undefined;
  private thinking = "";
  private justThought = false;
  /** Thinking that would split a reply where it goes on, perhaps in mid-word. Only calls need it in the file. */
  private readonly heldThoughts: Thought[] = [];

  constructor(
    private readonly run: Run,
    private readonly prompt: Prompt,
    private readonly reply: GrowingReply,
    private readonly start: ReplyStart,
  ) {
    this.overlap = new OverlapFilter(start.earlierText);
    if (prompt.textProtocol && prompt.tools.offered.length > 0)
      this.textCalls = new TextCallFilter(start.earlierText);
  }

  /** Whether there is an answer to read, counting what it goes on from. */
  get hasWords(): boolean {
    return this.heard && /\S/.test(this.start.earlierText + this.said);
  }

  take(event: ReplyEvent): void {
    const { run } = this;
    switch (event.type) {
      case "text":
        this.heard = true;
        this.say(this.withoutCalls(this.overlap.add(event.text)));
        break;
      case "thinking":
        this.heard = true;
        this.justThought = this.start.earlierText === "";
        this.think(event);
        run.emit(event);
        break;
      case "signature":
        this.think(event);
        break;
      case "usage":
        this.usage = event.usage;
        break;
      case "callStarted":
        run.emit({ ...event, name: this.nameInFile(event.name) });
        break;
      default:
        run.emit(event);
    }
  }

  /** Ends a reply that the model finished, and returns its calls. */
  finish(streamed: readonly StreamedCall[], stop: string | undefined): Call[] {
    this.say(this.withoutCalls(this.overlap.end()));
    const written =
      stop === "refusal" ? { text: this.textCalls?.abandon(), calls: [] } : this.textCalls?.end();
    this.say(written?.text ?? "");
    const native = streamed.map(({ name, argumentsText }) => callFromJson(name, argumentsText));
    const calls = [...(written?.calls ?? []), ...native].map((call) => {
      const tool = this.prompt.tools.find(call.name);
      return tool ? withSettledTypes({ ...call, name: tool.name }, tool.inputSchema) : call;
    });
    if (calls.length > 0) this.writeThoughts();
    this.close(calls, calls.length > 0 ? undefined : stop);
    return calls;
  }

  /** Ends a reply that broke off. With nothing heard, the file is left as it was. */
  abandon(stop: string): void {
    if (!this.heard && this.reply.text === "") return;
    // What the overlap filter holds stays out: it may be half of the echo, and else it will come again.
    this.say(this.textCalls?.abandon() ?? "");
    this.close([], stop);
  }

  private think(thought: Thought): void {
    this.heldThoughts.push(thought);
    if (this.said !== "" || !this.start.formatter.isInText) this.writeThoughts();
  }

  private writeThoughts(): void {
    const { run, reply } = this;
    const { formatter } = this.start;
    for (const thought of this.heldThoughts.splice(0)) {
      if (thought.type === "thinking") {
        this.thinking += thought.text;
        reply.write(formatter.add("thinking", thought.text));
      } else {
        const line = storeSignature(run.thinkingMap, run.profile.model, thought.signature, this.thinking);
        reply.write(formatter.sign(line));
        this.thinking = "";
      }
    }
  }

  private withoutCalls(text: string): string {
    return this.textCalls ? this.textCalls.add(text) : text;
  }

  private say(words: string): void {
    // The blank lines with which a local model's template ends its thinking are not part of the answer.
    const text = this.justThought ? words.replace(/^\n+/, "") : words;
    if (text === "") return;
    this.justThought = false;
    this.said += text;
    this.thinking = "";
    this.reply.write(this.start.formatter.add("text", text));
    this.run.emit({ type: "text", text });
  }

  private nameInFile(name: string): string {
    return this.prompt.tools.find(name)?.name ?? name;
  }

  private close(calls: readonly Call[], stop: string | undefined): void {
    const { usage } = this;
    const { model } = this.run.profile;
    const { formatter, earlierNote } = this.start;
    const spent = spendingOf(usage, this.run.profile);
    this.run.guards.spend(spent);
    const skills = this.prompt.skills?.length ? this.prompt.skills : earlierNote.skills;
    this.reply.write(formatter.end(calls, { model, ...addSpending([earlierNote, spent]), skills, stop }));
    this.run.emit({ type: "replyEnd", usage, cost: spent.cost });
  }
}
