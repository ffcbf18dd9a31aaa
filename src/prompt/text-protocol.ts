import { formatCall } from "../chat/calls.ts";
import type { Content, ToolSpec } from "../common/content.ts";
import type { CallResult, Message, ReplyPart } from "./request.ts";

/** Teaches the file's own spelling of calls to a model that has no native ones. */
export function textProtocolPrompt(tools: readonly ToolSpec[]): string {
  const example = formatCall({ name: "NAME", arguments: { ARGUMENT: "value" } });
  const list = tools.map(
    ({ name, description, inputSchema }) =>
      `### ${name}\n${description}\nArguments: ${JSON.stringify(inputSchema)}`,
  );
  return `## Tools
To call a tool, end your message with this, each tag on its own line and not in a code fence:

${example}

Write strings raw and other values as JSON. A file's text keeps its indentation, and content its last line break. Other space next to a tag is dropped; wrap a string in <![CDATA[ and ]]> to keep it. You may write several calls. Then stop: the next message brings their results, in order. Never write a result yourself.

${list.join("\n\n")}`;
}

/** The same message with its calls and results written out as text. */
export function asText(message: Message): Message {
  if (message.role === "user") return message;
  if (message.role === "results")
    return { role: "user", parts: joinTexts(message.results.flatMap(resultAsText)) };
  const parts = message.parts.map((part) => (part.type === "call" ? text(formatCall(part)) : part));
  return { role: "assistant", parts: joinTexts(parts) };
}

function resultAsText({ content }: CallResult): Content[] {
  // A result must not be able to end itself and go on as the user.
  const inert = content.map((part) =>
    part.type === "text" ? text(part.text.replaceAll("</tool_result>", "<\\/tool_result>")) : part,
  );
  return [text("<tool_result>"), ...inert, text("</tool_result>")];
}

function text(value: string): { type: "text"; text: string } {
  return { type: "text", text: value };
}

function joinTexts<Part extends Content | ReplyPart>(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.type === "text" && part.type === "text")
      joined[joined.length - 1] = { ...part, text: `${last.text}\n${part.text}` };
    else joined.push(part);
  }
  return joined;
}
