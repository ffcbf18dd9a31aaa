import { bodyOf, isBlank } from "../chat/body.ts";
import { inContext } from "../chat/turns.ts";
import type { ModelRequest } from "../prompt/request.ts";
import { messageTokens, requestTokens } from "../prompt/size.ts";
import { ProviderFailure, type Usage } from "../providers/reply.ts";
import type { Run } from "./run.ts";
import type { Room } from "./summarise.ts";

/** The share of the room at which compaction begins. */
const FULL = 0.9;
/** A request that was refused shows only that the room is smaller, not by how much. */
const AFTER_OVERFLOW = 0.7;
const MOST_OVERFLOWS = 12;

/** Knows how much the model can take: from its settings, its token counts and its refusals. */
export class ContextWindow implements Room {
  /** The model's tokens for each estimated one. */
  private density: number | undefined;
  private learned = Number.POSITIVE_INFINITY;
  private overflows = 0;
  private refusal: ProviderFailure | undefined;

  constructor(private readonly run: Run) {}

  /** What a request may hold, in estimated tokens, leaving space for the reply. */
  get room(): number {
    const { contextWindow = Number.POSITIVE_INFINITY, maxTokens, maxThinkingTokens = 0 } = this.run.profile;
    const reply = Math.min(maxTokens + maxThinkingTokens, contextWindow / 3);
    return Math.min((contextWindow - reply) / (this.density ?? 1), this.learned);
  }

  accepted(request: ModelRequest, usage: Usage | undefined): void {
    this.overflows = 0;
    if (usage && this.run.profile.contextWindow) this.density = densityOf(usage.input, request);
  }

  /** Whether this error says that the request was too large, and a smaller one is worth trying. */
  overflowed(tokens: number, error: unknown): boolean {
    if (!(error instanceof ProviderFailure) || error.fault !== "overflow") return false;
    this.learned = Math.min(this.room, tokens * AFTER_OVERFLOW);
    this.refusal = error;
    return ++this.overflows <= MOST_OVERFLOWS;
  }

  /** Compacts the chat if this request would not fit. True if it did, so the request must be built anew. */
  async makeRoom(request: ModelRequest): Promise<boolean> {
    // No refusal will correct a first estimate that is too low.
    if (this.run.profile.dropsOverflow) this.density ??= densityAtLastReply(this.run, request);
    const { refusal, room } = this;
    if (room === Number.POSITIVE_INFINITY || (!refusal && requestTokens(request) < room * FULL)) return false;
    const { compact } = await import("./compaction.ts");
    const fixedTokens = requestTokens(request) - messageTokens(request.messages);
    const compacted = await compact(this.run, this, fixedTokens, refusal);
    this.refusal = undefined;
    if (!compacted && refusal) throw refusal;
    return compacted;
  }
}

function densityOf(countedTokens: number, request: ModelRequest): number {
  return Math.min(Math.max(countedTokens / requestTokens(request), 1), 4);
}

/** From the tokens that the reply's note records for what came before it. */
function densityAtLastReply({ live, profile }: Run, request: ModelRequest): number | undefined {
  const reply = inContext(live.chat).blocks.findLast(
    (block) => block.role === "assistant" && !isBlank(block),
  );
  const note = reply && bodyOf(reply).note;
  const index = request.messages.findLastIndex(({ role }) => role === "assistant");
  if (index < 0 || note?.model !== profile.model || typeof note.in !== "number") return undefined;
  return densityOf(note.in, { ...request, messages: request.messages.slice(0, index) });
}
