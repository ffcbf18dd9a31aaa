import type { Profile } from "../config/profile.ts";
import type { ModelRequest } from "../prompt/request.ts";
import type { Remedy } from "./dialect.ts";
import { complaintOf, diagnose } from "./faults/diagnose.ts";
import { causeOf, explain } from "./faults/explain.ts";
import { WireFault } from "./faults/wire-fault.ts";
import { dropRefusedParts, outgoing, remedyFor, withRemedies } from "./outgoing.ts";
import { ProviderFailure, type Quirks, type ReplyEnd, type ReplyEvent, type ReplyOptions } from "./reply.ts";
import { backoffMs } from "./retry.ts";
import { replyStream } from "./stream.ts";
import { strings } from "./strings.ts";
import { exchange } from "./transport/http.ts";

const MOST_RETRIES = 6;
const LONGEST_WAIT_MS = 120_000;
/** A local model may read a long prompt, and a hosted one reason, for minutes without a byte. */
const IDLE_MS = 600_000;

/** The addresses that have replied since this process began. */
const proven = new Set<string>();
/** The chats whose last reply broke off, and which will ask to go on. */
const interrupted = new Set<string>();

export function requestBody(profile: Profile, request: ModelRequest, quirks: Quirks): string {
  return Buffer.concat(outgoing(profile, request, quirks).body).toString();
}

/** Rejects with a `ProviderFailure`, or with the signal's reason. */
export async function streamReply(options: ReplyOptions): Promise<ReplyEnd> {
  const { profile, request, signal, onEvent } = options;
  const trials: Remedy[] = [];
  const quirks = withRemedies(options.quirks, trials);
  let retries = 0;
  let spoke = false;
  // A person who has just sent a message learns of a dead address at once; a run under way sits it out.
  const underWay =
    interrupted.delete(request.cacheKey) ||
    (request.messages.at(-1)?.role === "results" && proven.has(profile.baseUrl));

  /** A remedy is remembered only once it has worked, so that a misread complaint leaves no trace. */
  function accept(): void {
    proven.add(profile.baseUrl);
    for (const { quirk, warning } of trials.splice(0)) {
      quirks.add(quirk);
      if (warning) onEvent({ type: "warning", message: warning });
    }
  }

  function adapt(complaint: string): boolean {
    const remedy = remedyFor(complaint, profile, request, quirks);
    if (remedy) trials.push(remedy);
    return remedy !== undefined || dropRefusedParts(complaint, request);
  }

  function emit(event: ReplyEvent): void {
    signal.throwIfAborted();
    if (!spoke && (event.type === "text" || event.type === "thinking" || event.type === "signature")) {
      spoke = true;
      accept();
    }
    onEvent(event);
  }

  for (;;) {
    try {
      const stream = replyStream(options, emit);
      const sent = { ...outgoing(profile, request, quirks), signal, idleMs: IDLE_MS, onText: stream.feed };
      const end = stream.end(await exchange(sent).catch(asWireFault));
      accept();
      return end;
    } catch (fault) {
      signal.throwIfAborted();
      if (!(fault instanceof WireFault)) throw fault;
      const diagnosis = diagnose(fault, request.tools.length > 0);
      const fixable = diagnosis === "rejected" || diagnosis === "overflow" || diagnosis === "tools-refused";
      if (fixable && !spoke && adapt(complaintOf(fault))) continue;
      const message = explain(fault, diagnosis, profile);
      if (diagnosis === "overflow" || diagnosis === "tools-refused")
        throw new ProviderFailure(diagnosis, message);
      if (diagnosis !== "passing") throw new ProviderFailure("final", message);
      if (spoke) {
        interrupted.add(request.cacheKey);
        throw new ProviderFailure("interrupted", message);
      }
      const waitMs = fault.facts.waitMs ?? backoffMs(retries + 1);
      if (waitMs > LONGEST_WAIT_MS)
        throw new ProviderFailure("final", `${message} ${strings.askedToWait(Math.ceil(waitMs / 60_000))}`);
      const isDead = fault.source === "unreachable" && retries === 0 && !underWay;
      if (isDead || ++retries > MOST_RETRIES) throw new ProviderFailure("final", message);
      onEvent({ type: "retry", attempt: retries, waitMs, reason: causeOf(fault, profile) });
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
