import { appendBlock, isEmpty, reopenReply } from "../chat/blocks.ts";
import { bodyOf } from "../chat/body.ts";
import { blockMarker } from "../chat/markers.ts";
import type { Step } from "../chat/next-step.ts";
import type { Block, Chat } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { ReplyFormatter } from "../chat/reply-formatter.ts";
import { taskBlocks } from "../chat/tasks.ts";
import { lastTurn } from "../chat/turns.ts";
import type { Message } from "../prompt/request.ts";
import { requestTokens } from "../prompt/size.ts";
import { ProviderFailure, type ReplyEnd } from "../providers/reply.ts";
import type { ContextWindow } from "./context-window.ts";
import type { RunOutcome } from "./events.ts";
import { EDITED, GrowingReply, type Opening } from "./growing-reply.ts";
import { endsInLeakedCall } from "./leaked-call.ts";
import { ReplySink, type ReplyStart } from "./reply-sink.ts";
import { rescue } from "./rescue.ts";
import { NO_NATIVE_TOOLS, type Prompt, type Run } from "./run.ts";
import { strings } from "./strings.ts";

type AskStep = Extract<Step, { kind: "ask" | "continue" }>;

/** `goOn`: the model is to be asked again. A failure: the same, after its stream broke. */
export type AskOutcome = Exclude<RunOutcome, "idle" | "paused"> | "called" | "goOn" | ProviderFailure;

const INVITATION = `\n${blockMarker("user")}`;

/** Streams one reply into the file. However that ends, what came is kept. */
export async function askModel(
  run: Run,
  window: ContextWindow,
  step: AskStep,
  mayRetry: boolean,
): Promise<AskOutcome> {
  const { live, profile, quirks } = run;
  const { chat } = live;
  const prompt = await run.prompt(chat);
  if (await window.makeRoom(prompt.request)) return "goOn";
  run.signal.throwIfAborted();
  const reply = new GrowingReply(live);
  const sink = new ReplySink(run, prompt, reply, await begin(run, reply, step));
  run.emit({ type: "request", config: profile.name, model: profile.model });

  let outcome: AskOutcome | { readonly error: unknown };
  try {
    const signal = AbortSignal.any([run.signal, reply.stopped]);
    const onEvent = sink.take.bind(sink);
    const inHand = (): Message[] => messagesInHand(run, chat);
    const end = await run.streamReply({ profile, request: prompt.request, inHand, quirks, signal, onEvent });
    const calls = sink.finish(end.calls, end.stop === "done" ? undefined : end.stop);
    run.guards.countStep();
    window.accepted(prompt.request, sink.usage);
    outcome = calls.length > 0 ? "called" : end.stop === "pause" ? "goOn" : "done";
    // A pause that brings nothing must not be asked again at once, for ever.
    if (end.stop === "pause" && calls.length === 0 && !sink.heard)
      outcome = mayRetry ? new ProviderFailure("interrupted", strings.emptyReply) : "done";
    if (outcome === "done") outcome = ending(run, prompt, end, sink);
  } catch (error) {
    if (run.signal.aborted) outcome = "cancelled";
    else if (window.overflowed(requestTokens(prompt.request), error)) outcome = "goOn";
    else outcome = remedyFor(run, error, prompt.textProtocol, mayRetry) ?? { error };
    sink.abandon(outcome === "cancelled" ? "cancelled" : "interrupted");
  }
  const continues = outcome === "called" || outcome === "goOn" || outcome instanceof ProviderFailure;
  if (!continues && reply.text !== "") reply.write(INVITATION);
  await reply.close(!continues);

  if (reply.stopped.aborted) return stoppedBy(run, reply);
  if (typeof outcome === "string" || outcome instanceof ProviderFailure) return outcome;
  throw outcome.error;
}

/** The last request, and what was added to it while it ran. */
function messagesInHand(run: Run, chat: Chat): Message[] {
  return taskBlocks(chat).flatMap((block) =>
    block.role === "user" ? run.messagesOf({ block, results: [] }, false) : [],
  );
}

async function begin({ live }: Run, reply: GrowingReply, step: AskStep): Promise<ReplyStart> {
  let reopened: Block | undefined;
  await reply.open((chat): Opening => {
    const turn = lastTurn(chat);
    reopened =
      step.kind === "continue" && turn?.block.raw.trimEnd() === step.reply.raw.trimEnd()
        ? turn.block
        : undefined;
    return reopened && turn
      ? { edit: reopenReply(chat, turn.index, reopened), index: turn.index }
      : newBlock(chat);
  });
  const earlier = step.kind === "continue" ? step.reply : step.continues;
  if (!reopened) return { formatter: new ReplyFormatter(), earlierText: lastWords(earlier), earlierNote: {} };
  const { note, exact } = bodyOf(reopened);
  const { text } = bodyOf(lastTurn(live.chat)?.block ?? reopened);
  const earlierText = lastWords(reopened).trimEnd() + text.slice(text.trimEnd().length);
  return { formatter: new ReplyFormatter(text, exact), earlierText, earlierNote: note };
}

function newBlock(chat: Chat): Opening {
  const last = chat.blocks.at(-1);
  const reused = last?.role === "assistant" && isEmpty(last);
  return { edit: appendBlock(chat, "assistant"), index: reused ? chat.blocks.length - 1 : undefined };
}

function lastWords(reply: Block | undefined): string {
  return (reply && readReply(reply).pieces.findLast((piece) => piece.type === "text")?.text) ?? "";
}

function remedyFor(
  run: Run,
  error: unknown,
  textProtocol: boolean,
  mayRetry: boolean,
): AskOutcome | undefined {
  if (!(error instanceof ProviderFailure)) return undefined;
  if (error.fault === "interrupted" && mayRetry) return error;
  if (error.fault !== "tools-refused" || run.profile.toolProtocol !== "auto" || textProtocol)
    return undefined;
  run.quirks.add(NO_NATIVE_TOOLS);
  run.emit({ type: "status", message: strings.textProtocol(run.profile.model) });
  return "goOn";
}

/** Judges a reply that has no calls, and warns of what is wrong with it. */
function ending(run: Run, prompt: Prompt, end: ReplyEnd, sink: ReplySink): "done" | "unfinished" {
  const shortfall = whyUnfinished(run, prompt, end, sink.said);
  const message = shortfall ?? (sink.hasWords ? undefined : strings.emptyReply);
  if (message) run.emit({ type: "warning", message });
  return shortfall ? "unfinished" : "done";
}

function whyUnfinished(
  { profile }: Run,
  prompt: Prompt,
  { stop }: ReplyEnd,
  said: string,
): string | undefined {
  if (stop === "length") return strings.cutAtLimit(profile.maxTokens);
  if (stop === "refusal") return strings.refused;
  if (stop === "pause") return strings.emptyReply;
  const hasLeaked = prompt.tools.offered.length > 0 && endsInLeakedCall(said);
  return hasLeaked ? strings.leakedCall(prompt.textProtocol ? "native" : "text") : undefined;
}

/** Typing into a reply leaves it in sight. A checkout or a failed write may not, so then it is kept aside. */
function stoppedBy({ emit }: Run, reply: GrowingReply): "edited" {
  if (reply.unplaced !== "") emit(rescue(reply.unplaced));
  if (reply.stopped.reason !== EDITED) throw reply.stopped.reason;
  return "edited";
}
