import * as v from "valibot";
import { Failure } from "../../common/failure.ts";
import { memoized } from "../../common/memo.ts";
import { defineTool } from "../define-tool.ts";
import { type Tool, textOutput } from "../tool.ts";

export const LOAD_TOOLS = "load_tools";

const MOST_TOOLS = 40;
/** About 10,000 tokens. */
const MOST_CHARACTERS = 40_000;

/** Kept by list, since the answer is needed before every request. */
const loaderIfTooMany = memoized((tools: readonly Tool[]) =>
  tools.length > MOST_TOOLS || JSON.stringify(tools).length > MOST_CHARACTERS ? loaderOf(tools) : undefined,
);

/**
 * The tools to put in a request: all of them while they are few, and otherwise `load_tools` and the tools
 * that it has loaded. Those keep the order of `loadedNames`, so the list grows only at its end.
 */
export function offerTools(mcpTools: readonly Tool[], loadedNames: Iterable<string>): readonly Tool[] {
  const loader = loaderIfTooMany(mcpTools);
  if (!loader) return mcpTools;
  return [loader, ...new Set([...loadedNames].flatMap((name) => toolNamed(mcpTools, name) ?? []))];
}

function toolNamed(tools: readonly Tool[], name: string): Tool | undefined {
  return tools.find((tool) => tool.name === name);
}

function loaderOf(tools: readonly Tool[]): Tool {
  return defineTool({
    name: LOAD_TOOLS,
    description: `Load MCP tools, so that you can call them from your next step on. The tools:\n${tools.map(({ name }) => name).join(" ")}`,
    readOnly: true,
    schema: v.object({
      names: v.pipe(v.array(v.string()), v.minLength(1), v.description("Exactly as listed.")),
    }),
    prepare({ names }) {
      const known = names.filter((name) => toolNamed(tools, name));
      const unknown = names.filter((name) => !known.includes(name));
      const missing =
        unknown.length > 0 ? `No such tool: ${unknown.join(", ")}. Use the names exactly as listed.` : "";
      if (known.length === 0) throw new Failure(missing);
      return {
        effects: [],
        summary: `${LOAD_TOOLS} ${known.join(" ")}`,
        run: async () => textOutput(`Loaded: ${known.join(", ")}. ${missing}`.trim()),
      };
    },
  });
}
