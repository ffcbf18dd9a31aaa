import type { Progress, Tool as ServerTool } from "@modelcontextprotocol/client";
import { Failure } from "../../common/failure.ts";
import type { JsonObject } from "../../common/json.ts";
import { plainText } from "../command/clean.ts";
import type { CallContext, Tool, ToolOutput } from "../tool.ts";
import type { ListedTool } from "./catalog.ts";
import { toolOutput } from "./content.ts";
import { mcpEffect } from "./effect.ts";
import { ConnectionLost } from "./faults.ts";
import type { McpServer } from "./server.ts";
import { UNTIL_CANCELLED } from "./waiting.ts";

export function serverTool(server: McpServer, listed: ListedTool): Tool {
  const name = `${server.target.name}.${listed.name}`;
  return {
    ...listed,
    name,
    prepare: (input) => ({
      effects: [mcpEffect(server.target, listed, input)],
      summary: name,
      preview: async () => ({ language: "json", text: JSON.stringify(input, null, 2) }),
      run: (context) => call(server, listed, input, context),
    }),
  };
}

async function call(
  server: McpServer,
  allowed: ListedTool,
  input: JsonObject,
  { signal, progress }: CallContext,
): Promise<ToolOutput> {
  let sent = false;
  try {
    const result = await server.use(
      async (client) => {
        const live = server.catalog?.tools.find(({ name }) => name === allowed.name);
        if (!live) throw new Failure("The server no longer offers this tool.");
        // The mode and the verdict rested on the annotation, which may have come from an old list.
        if (allowed.readOnly && !live.readOnly) {
          throw new Failure(
            "Not run: the server no longer marks this tool read-only. Call it again if you still need it.",
          );
        }
        sent = true;
        return client.callTool(
          { name: live.name, arguments: input },
          {
            signal,
            timeout: UNTIL_CANCELLED,
            onprogress: (update) => progress(`${server.log.redact(describeProgress(update))}\n`),
            // With no output schema: once the effect has happened, an odd result serves the model better than an error.
            toolDefinition: { name: live.name, inputSchema: live.inputSchema as ServerTool["inputSchema"] },
          },
        );
      },
      { signal, interactive: true },
    );
    const output = toolOutput(result);
    return {
      ...output,
      content: output.content.map((part) => server.log.redactContent(part, output.isError)),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const gone = error instanceof ConnectionLost;
    const outcome =
      gone && sent
        ? ["The call may or may not have taken effect, and was not repeated. The next call reconnects."]
        : [];
    const stderr = gone ? server.log.tail().slice(-5) : [];
    throw new Failure(
      [`MCP server "${server.target.name}": ${error.message}`, ...outcome, ...stderr].join("\n"),
    );
  }
}

function describeProgress({ progress, total, message = "" }: Progress): string {
  return plainText(`${progress}${total === undefined ? "" : `/${total}`} ${message}`).trim();
}
