import type { Profile, Protocol } from "../config/profile.ts";
import type { Message, ModelRequest } from "../prompt/request.ts";
import { anthropic } from "./anthropic/dialect.ts";
import { encodeBody } from "./body.ts";
import type { Dialect, Remedy } from "./dialect.ts";
import { droppingMedia, withAcceptedMedia } from "./media.ts";
import { openaiChat } from "./openai-chat/dialect.ts";
import { openaiResponses } from "./openai-responses/dialect.ts";
import { withoutRefusedParts } from "./refused-parts.ts";
import type { Quirks } from "./reply.ts";
import { type Headers, headersOf, urlOf } from "./transport/address.ts";

export const DIALECTS: Record<Protocol, Dialect> = {
  anthropic,
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
};

interface Outgoing {
  readonly url: URL;
  readonly headers: Headers;
  readonly body: readonly Buffer[];
  /** Those in the body, less what the service has refused. */
  readonly messages: readonly Message[];
}

export function outgoing(profile: Profile, request: ModelRequest, quirks: Quirks): Outgoing {
  const dialect = DIALECTS[profile.protocol];
  const messages = request.messages.map((message) => withAcceptedMedia(withoutRefusedParts(message), quirks));
  const draft = dialect.draft(profile, { ...request, messages }, quirks);
  return {
    url: urlOf(profile, dialect.path),
    headers: headersOf(profile, draft.headers),
    body: encodeBody(draft, messages),
    messages,
  };
}

/** The first remedy that fits the complaint and would really change the request. */
export function remedyFor(
  complaint: string,
  profile: Profile,
  request: ModelRequest,
  quirks: Quirks,
): Remedy | undefined {
  const bodyUnder = (some: Quirks): Buffer => Buffer.concat(outgoing(profile, request, some).body);
  return [...droppingMedia(profile), ...DIALECTS[profile.protocol].remedies(profile, quirks)]
    .filter((remedy) => remedy.complaint.test(complaint))
    .find((remedy) => !bodyUnder(quirks).equals(bodyUnder(withRemedies(quirks, [remedy]))));
}

export function withRemedies(quirks: Quirks, remedies: readonly Remedy[]): Quirks {
  return {
    has: (quirk) => quirks.has(quirk) || remedies.some((remedy) => remedy.quirk === quirk),
    add: (quirk) => quirks.add(quirk),
  };
}
