import { Failure } from "../../common/failure.ts";
import type { Entry } from "../../config/layer.ts";
import type { Settings } from "../../config/settings.ts";
import { streamReply } from "../../providers/client.ts";
import type { ReplyEvent } from "../../providers/reply.ts";
import type { Host } from "../host.ts";
import { resolveProfile } from "../models/profile.ts";
import { strings } from "../models/strings.ts";

const TIMEOUT_MS = 60_000;

/** Asks the model for one word, since a model list may be public and says nothing of credit or access. */
export async function testConnection(host: Host, settings: Settings, entry: Entry): Promise<void> {
  const stop = new AbortController();
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any([stop.signal, timeout]);
  const profile = await resolveProfile(
    host,
    { ...settings, apiConfigs: new Map([[entry.name, entry]]) },
    { chat: {}, profile: entry.name, signal, notify: () => {} },
  );
  // The first word is proof enough, and a person who is waiting wants the fault, not a retry.
  const onEvent = (event: ReplyEvent): void => {
    if (event.type === "text" || event.type === "thinking") stop.abort();
    if (event.type === "retry") stop.abort(new Failure(event.reason));
  };
  const messages = [{ role: "user", parts: [{ type: "text", text: "Reply with OK." }] }] as const;
  const request = { system: "", tools: [], messages, cacheKey: "connection-test" };
  try {
    await streamReply({ profile, request, quirks: new Set(), signal, onEvent });
  } catch (error) {
    if (stop.signal.reason instanceof Failure) throw stop.signal.reason;
    if (timeout.aborted) throw new Failure(strings.noAnswer(new URL(profile.baseUrl).host));
    if (!stop.signal.aborted) throw error;
  }
}
