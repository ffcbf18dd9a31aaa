import type { ImageContent } from "../../common/content.ts";
import type { McpPool } from "../../tools/mcp/pool.ts";
import type { McpPrompt } from "../../tools/mcp/prompts.ts";
import { person } from "./person.ts";
import { strings } from "./strings.ts";

/** Asks for the prompt's arguments, and fetches it as one message. Undefined when dismissed. */
export async function fillMcpPrompt(
  pool: McpPool,
  prompt: McpPrompt,
): Promise<{ text: string; images: ImageContent[] } | undefined> {
  const values: Record<string, string> = {};
  for (const { name, description, required } of prompt.arguments) {
    const value = await person.input(
      [name, description, !required && strings.optional].filter(Boolean).join(" · "),
    );
    if (value === undefined) return undefined;
    if (value || required) values[name] = value;
  }
  const messages = await pool.getPrompt(prompt.server, prompt.name, values);
  const texts = messages.flatMap(({ role, content }) =>
    content.type === "text" ? (role === "user" ? "" : "Assistant: ") + content.text.trim() : [],
  );
  const images = messages.flatMap(({ content }) => (content.type === "image" ? content : []));
  return { text: texts.join("\n\n"), images };
}
