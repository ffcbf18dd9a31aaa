import type { Message, ModelRequest } from "../prompt/request.ts";
import { withNotices } from "./media.ts";

const STALE_THINKING =
  /invalid\W+signature|signature\W.*(invalid|required)|(corrupted|invalid) thought.signature|invalid `data` in `redacted|encrypted.content.*(verified|decrypted)|invalid_encrypted_content|required following item|thinking` blocks.*cannot be modified/i;

const BAD_IMAGE =
  /\bimages? (dimensions? )?(exceeds?|(is |are )?too large)|(not|unable to) process (input )?image|invalid[ _]image|unsupported image|image_parse_error|animated images|too (many images|much media)/i;

const BAD_IMAGE_NOTICE =
  "[An image is left out here: the service refused an image of this chat, as too large, damaged or one too many. If you need it, get a smaller copy.]";

/** For messages that hold something which a service would not take. */
const replacements = new WeakMap<Message, Message>();

export function withoutRefusedParts(message: Message): Message {
  return replacements.get(message) ?? message;
}

/**
 * Leaves the thinking so far, or the tools' images so far, out of later requests if the complaint is about
 * them. This is no quirk: it concerns one chat, and what comes from now on is still sent. True when
 * something changed.
 */
export function dropRefusedParts(complaint: string, request: ModelRequest): boolean {
  const strip = STALE_THINKING.test(complaint)
    ? withoutThinking
    : BAD_IMAGE.test(complaint) && withoutResultImages;
  if (!strip) return false;
  let changed = false;
  for (const message of request.messages) {
    const stripped = replacements.has(message) ? message : strip(message);
    if (stripped === message) continue;
    replacements.set(message, stripped);
    changed = true;
  }
  return changed;
}

function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  const parts = message.parts.filter((part) => part.type !== "thinking");
  return parts.length === message.parts.length ? message : { ...message, parts };
}

/** A person can replace their own attachment, but an oversized screenshot would stop an agent for good. */
function withoutResultImages(message: Message): Message {
  return message.role === "results" ? withNotices(message, () => BAD_IMAGE_NOTICE) : message;
}
