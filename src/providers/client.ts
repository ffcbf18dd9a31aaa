import type { Profile } from "../config/profile.ts";
import type { ModelRequest } from "../prompt/request.ts";
import { sum } from "../prompt/size.ts";
import type { Remedy } from "./dialect.ts";
import { complaintOf, type Diagnosis, diagnose } from "./faults/diagnose.ts";
import { causeOf, explain } from "./faults/explain.ts";
import { WireFault } from "./faults/wire-fault.ts";
import { blindnessWarnings } from "./media.ts";
import { outgoing, remedyFor, withRemedies } from "./outgoing.ts";
import { dropOlderMedia, dropRefusedParts, isMostlyMedia } from "./refused-parts.ts";
import { ProviderFailure, type Quirks, type ReplyEnd, type ReplyEvent, type ReplyOptions } from "./reply.ts";
import { backoffMs } from "./retry.ts";
import { replyStream } from "./stream.ts";
import { strings } from "./strings.ts";
import { exchange } from "./transport/http.ts";

const MOST_RETRIES = 6;
const LONGEST_WAIT_MS = 120_000;
/** A local model may read a long prompt, and a hosted one reason, for minutes without a byte. */
const IDLE_MS = 600_000;
const FIXABLE: readonly Diagnosis[] = ["rejected", "overflow", "too-large", "tools-refused"];

/** The addresses that have replied since this process began. */
const reachedAddresses = new Set<string>();
/** The chats whose last reply broke off, and which will ask to go on. */
const interruptedChats = new Set<string>();

export function requestBody(profile: Profile, request: ModelRequest, quirks: Quirks): string {
  return Buffer.concat(outgoing(profile, request, quirks).body).toString();
}

/** Rejects with a `ProviderFailure`, or with the signal's reason. */
export async function streamReply(options: ReplyOptions): Promise<ReplyEnd> {
  const { profile, request, signal, onEvent } = options;
  const untestedRemedies: Remedy[] = [];
  const quirks = withRemedies(options.quirks, untestedRemedies);
  let retries = 0;
  let mediaDropped = 0;
  let hasOutput = false;
  // A person who has just sent a message learns of a dead address at once; a run under way waits for it.
  const isMidRun =
    interruptedChats.delete(request.cacheKey) ||
    (request.messages.at(-1)?.role === "results" && reachedAddresses.has(profile.baseUrl));

  /** A remedy is remembered only once it has worked, so that a misread complaint leaves no trace. */
  function noteSuccess(): void {
    reachedAddresses.add(profile.baseUrl);
    for (const { quirk, warning } of untestedRemedies.splice(0)) {
      quirks.add(quirk);
      if (warning) onEvent({ type: "warning", message: warning });
    }
  }

  /** Throws where only the media of the message in hand is left to blame. */
  function lightenRequest(fault: WireFault): boolean {
    const { messages, body } = outgoing(profile, request, quirks);
    const bytes = sum(body, ({ length }) => length);
    if (!isMostlyMedia(messages, bytes)) return false;
    const cause = causeOf(fault, profile);
    const count = dropOlderMedia(messages, options.inHand?.() ?? []);
    if (count === 0)
      throw new ProviderFailure("final", strings.inConfig(profile.name, strings.ownMediaTooLarge(cause)));
    mediaDropped += count;
    onEvent({ type: "warning", message: strings.mediaTooLarge(mediaDropped, cause) });
    return true;
  }

  function adaptRequest(complaint: string): boolean {
    const remedy = remedyFor(complaint, profile, request, quirks);
    if (remedy) untestedRemedies.push(remedy);
    return remedy !== undefined || dropRefusedParts(complaint, request);
  }

  function emit(event: ReplyEvent): void {
    signal.throwIfAborted();
    if (!hasOutput && (event.type === "text" || event.type === "thinking" || event.type === "signature")) {
      hasOutput = true;
      noteSuccess();
    }
    onEvent(event);
  }

  /** Throws where there is to be no retry. */
  function waitBeforeRetry(fault: WireFault, diagnosis: Diagnosis): number {
    const message = explain(fault, diagnosis, profile);
    if (diagnosis === "overflow" || diagnosis === "tools-refused")
      throw new ProviderFailure(diagnosis, message);
    if (diagnosis === "too-large") throw new ProviderFailure("overflow", message);
    if (diagnosis !== "transient") throw new ProviderFailure("final", message);
    if (hasOutput) {
      interruptedChats.add(request.cacheKey);
      throw new ProviderFailure("interrupted", message);
    }
    const waitMs = fault.facts.waitMs ?? backoffMs(retries + 1);
    if (waitMs > LONGEST_WAIT_MS)
      throw new ProviderFailure("final", `${message} ${strings.askedToWait(Math.ceil(waitMs / 60_000))}`);
    const isDead = fault.source === "unreachable" && retries === 0 && !isMidRun;
    if (isDead || retries === MOST_RETRIES) throw new ProviderFailure("final", message);
    return waitMs;
  }

  for (const message of blindnessWarnings(profile, quirks, request.messages.at(-1)))
    onEvent({ type: "warning", message });
  for (;;) {
    try {
      const stream = replyStream(options, emit);
      const sent = { ...outgoing(profile, request, quirks), signal, idleMs: IDLE_MS, onText: stream.feed };
      const end = stream.end(await exchange(sent).catch(asWireFault));
      noteSuccess();
      return end;
    } catch (fault) {
      signal.throwIfAborted();
      if (!(fault instanceof WireFault)) throw fault;
      const diagnosis = diagnose(fault, request.tools.length > 0);
      if (!hasOutput && FIXABLE.includes(diagnosis) && adaptRequest(complaintOf(fault))) continue;
      if (!hasOutput && diagnosis === "too-large" && lightenRequest(fault)) continue;
      const waitMs = waitBeforeRetry(fault, diagnosis);
      onEvent({ type: "retry", attempt: ++retries, waitMs, reason: causeOf(fault, profile) });
      await wait(waitMs, signal);
    }
  }
}

function asWireFault(error: unknown): WireFault {
  if (error instanceof WireFault) return error;
  throw error;
}

async function wait(ms: number, signal: AbortSignal): Promise<void> {
  const { setTimeout } = await import("node:timers/promises");
  await setTimeout(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}
