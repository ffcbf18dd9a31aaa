import type { JSONRPCResponse } from "@modelcontextprotocol/client";
import { isJsonObject, type Json, type JsonObject, nestsTooDeeply } from "../../common/json.ts";
import { Client, INTERNAL_ERROR } from "./sdk.ts";
import { strings } from "./strings.ts";

const BLOCK_TYPES: readonly unknown[] = ["text", "image", "audio", "resource", "resource_link"];

/** The library refuses a whole list for one untidy tool, and a whole result after the call has had its effect. */
export class LenientClient extends Client {
  protected override _onresponse(response: JSONRPCResponse): void {
    if (nestsTooDeeply(response)) {
      const error = { code: INTERNAL_ERROR, message: strings.unreadableAnswer };
      super._onresponse({ jsonrpc: "2.0", id: response.id, error });
      return;
    }
    if ("result" in response) {
      const { result } = response;
      if (this.getProtocolEra() === "modern") result.resultType ??= "complete";
      if (Array.isArray(result.tools)) result.tools = result.tools.filter(isJsonObject).map(tidyTool);
      if (Array.isArray(result.content)) {
        response.result = { ...withoutNulls(result as JsonObject), content: result.content.map(tidyBlock) };
      }
    }
    super._onresponse(response);
  }
}

/** No output schema is checked, so a faulty one need not be read. */
function tidyTool({ inputSchema, outputSchema: _, ...tool }: JsonObject): JsonObject {
  return {
    ...withoutNulls(tool),
    annotations: isJsonObject(tool.annotations) ? withoutNulls(tool.annotations) : undefined,
    inputSchema: { ...(isJsonObject(inputSchema) && withoutNulls(inputSchema)), type: "object" },
  };
}

function tidyBlock(block: Json): JsonObject {
  if (isJsonObject(block) && BLOCK_TYPES.includes(block.type)) return withoutNulls(block);
  return { type: "text", text: typeof block === "string" ? block : JSON.stringify(block) };
}

function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}
