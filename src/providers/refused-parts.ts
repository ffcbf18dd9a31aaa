import { memoized } from "../common/memo.ts";
import type { Message, ModelRequest } from "../prompt/request.ts";
import { partsOf, sum } from "../prompt/size.ts";
import { type Media, withNotices } from "./media.ts";

const STALE_THINKING =
  /invalid\W+signature|signature\W.*(invalid|required)|(corrupted|invalid) thought.signature|invalid `data` in `redacted|encrypted.content.*(verified|decrypted)|invalid_encrypted_content|required following item|thinking` blocks.*cannot be modified/i;

const BAD_IMAGE =
  /\bimages? (dimensions? )?(exceeds?|(is |are )?too large)|(not|unable to) process (input )?image|invalid[ _]image|unsupported image|image_parse_error|animated images|too (many images|much media)/i;

const BAD_IMAGE_NOTICE =
  "[An image is left out here: the service refused an image of this chat, as too large, damaged or one too many. If you need it, get a smaller copy.]";

const BULKY_NOTICE =
  "[An image or PDF is left out here: it made the request too large for the server. Say so if it matters, or get a smaller copy.]";

/** For messages that hold thinking which a service would not take. */
const replacements = new WeakMap<Message, Message>();
/** By part, since user messages that follow each other are joined anew for each request. */
const notices = new WeakMap<Media, string>();
/** Made anew with each notice. In between, a message stays the same object, and so is encoded once. */
let withMediaLeftOut = (message: Message): Message => message;

export function withoutRefusedParts(message: Message): Message {
  return replacements.get(message) ?? withMediaLeftOut(message);
}

function leaveOut(media: Media, notice: string): void {
  notices.set(media, notice);
  withMediaLeftOut = memoized((message: Message) => withNotices(message, (part) => notices.get(part)));
}

/**
 * Leaves the thinking so far, or the tools' images so far, out of later requests if the complaint is about
 * them. This is no quirk: it concerns one chat, and what comes from now on is still sent. True when
 * something changed.
 */
export function dropRefusedParts(complaint: string, { messages }: ModelRequest): boolean {
  if (STALE_THINKING.test(complaint)) return dropThinking(messages);
  if (!BAD_IMAGE.test(complaint)) return false;
  // A person can replace their own attachment, but an oversized screenshot would stop an agent for good.
  const images = mediaIn(messages.filter(({ role }) => role === "results"));
  for (const image of images) leaveOut(image, BAD_IMAGE_NOTICE);
  return images.length > 0;
}

/** Where images and PDFs are most of a body that was too large, no summary of the text would help. */
export function isMostlyMedia(sent: readonly Message[], bodyBytes: number): boolean {
  return bytesOf(mediaIn(sent)) >= bodyBytes / 2;
}

/** Leaves the older half, by size, of the images and PDFs not `inHand` out of later requests. Gives their number. */
export function dropOlderMedia(sent: readonly Message[], inHand: readonly Message[]): number {
  const needed = new Set(mediaIn(inHand));
  const media = mediaIn(sent).filter((part) => !needed.has(part));
  let excess = bytesOf(media) / 2;
  let count = 0;
  for (const part of media) {
    if (excess <= 0) break;
    leaveOut(part, BULKY_NOTICE);
    excess -= part.base64.length;
    count++;
  }
  return count;
}

function bytesOf(media: readonly Media[]): number {
  return sum(media, ({ base64 }) => base64.length);
}

/** Those that are still sent, the oldest first. */
function mediaIn(messages: readonly Message[]): Media[] {
  return messages
    .flatMap(partsOf)
    .filter((part) => part.type === "image" || part.type === "pdf")
    .filter((part) => !notices.has(part));
}

function dropThinking(messages: readonly Message[]): boolean {
  let changed = false;
  for (const message of messages) {
    if (message.role !== "assistant" || replacements.has(message)) continue;
    const parts = message.parts.filter((part) => part.type !== "thinking");
    if (parts.length === message.parts.length) continue;
    replacements.set(message, { ...message, parts });
    changed = true;
  }
  return changed;
}
