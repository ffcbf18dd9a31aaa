import type { ResultContent } from "../../common/content.ts";
import { blockContent } from "./content.ts";
import type { McpServer } from "./server.ts";

export interface McpPrompt {
  readonly server: string;
  readonly name: string;
  readonly description?: string;
  readonly arguments: readonly {
    readonly name: string;
    readonly description?: string;
    readonly required?: boolean;
  }[];
}

export interface PromptMessage {
  readonly role: "user" | "assistant";
  readonly content: ResultContent;
}

export function listPrompts(server: McpServer): Promise<McpPrompt[]> {
  return server.use(
    async (client) =>
      (await client.listPrompts()).prompts.map((prompt) => ({
        server: server.target.name,
        name: prompt.name,
        description: prompt.description ?? prompt.title,
        arguments: prompt.arguments ?? [],
      })),
    { interactive: false },
  );
}

export async function getPrompt(
  server: McpServer,
  name: string,
  values: Readonly<Record<string, string>>,
): Promise<PromptMessage[]> {
  const { messages } = await server.use((client) => client.getPrompt({ name, arguments: values }), {
    interactive: true,
  });
  return messages.map(({ role, content }) => ({
    role,
    content: server.log.redactContent(blockContent(content)),
  }));
}
