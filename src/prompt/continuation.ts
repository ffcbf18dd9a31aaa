import { type Message, userMessage } from "./request.ts";

const CUE_LENGTH = 40;

/** The end of a reply, from the start of a word where there is one. */
export function cueOf(reply: string): string {
  const text = reply.trim();
  const end = text.slice(-CUE_LENGTH);
  return text.length > CUE_LENGTH ? end.replace(/^\S{0,20}\s+|^[\udc00-\udfff]/, "") : end;
}

/** Few providers let a model continue its own message, so a user message asks for the rest. */
export function continuationRequest(reply: Extract<Message, { role: "assistant" }>): Message {
  const cue = cueOf(reply.parts.findLast((part) => part.type === "text")?.text ?? "");
  const text = `Continue your reply from where it stops, with no introduction. Begin by repeating exactly these, its last characters, and write straight on:\n${cue}`;
  return userMessage(text);
}
