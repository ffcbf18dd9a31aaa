import { homedir } from "node:os";
import * as vscode from "vscode";
import { unlessAborted } from "../../common/abort.ts";
import type { ResultContent } from "../../common/content.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { isJsonObject, type JsonObject } from "../../common/json.ts";
import { modelMediaType } from "../../common/media.ts";
import { pathsInArguments } from "../../tools/bridged-paths.ts";
import type { Tool, ToolOutput } from "../../tools/tool.ts";

/** Those of the named tools that an installed extension offers to language models. */
export function bridgedTools(names: readonly string[], roots: readonly string[]): Tool[] {
  return vscode.lm.tools
    .filter(({ name }) => names.includes(name))
    .map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: isJsonObject(inputSchema) ? inputSchema : { type: "object", properties: {} },
      readOnly: false,
      prepare: (input) => ({
        effects: [{ kind: "bridged", tool: name, paths: pathsInArguments(input, roots, homedir()) }],
        summary: name,
        preview: async () => ({ language: "json", text: JSON.stringify(input, null, 2) }),
        run: ({ signal }) => invoke(name, input, signal),
      }),
    }));
}

async function invoke(name: string, input: JsonObject, signal: AbortSignal): Promise<ToolOutput> {
  signal.throwIfAborted();
  const source = new vscode.CancellationTokenSource();
  const cancel = (): void => source.cancel();
  signal.addEventListener("abort", cancel);
  try {
    const call = vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined }, source.token);
    // A tool may ignore its token, and must not hold up the cancelled run.
    const { content } = await unlessAborted(Promise.resolve(call), signal);
    return { content: content.map(toContent) };
  } catch (error) {
    throw signal.aborted ? error : new Failure(`${name} failed: ${messageOf(error)}`);
  } finally {
    signal.removeEventListener("abort", cancel);
    source.dispose();
  }
}

function toContent(part: unknown): ResultContent {
  if (part instanceof vscode.LanguageModelTextPart) return { type: "text", text: part.value };
  if (part instanceof vscode.LanguageModelPromptTsxPart)
    return { type: "text", text: promptText(part.value) };
  if (!(part instanceof vscode.LanguageModelDataPart)) return { type: "text", text: JSON.stringify(part) };
  const bytes = Buffer.from(part.data);
  const mediaType = modelMediaType(bytes);
  if (mediaType?.startsWith("image/")) return { type: "image", mediaType, base64: bytes.toString("base64") };
  const isText = /^text\/|json|xml/.test(part.mimeType);
  return { type: "text", text: isText ? bytes.toString() : `[${bytes.length} bytes of ${part.mimeType}]` };
}

/** The text in a tree of @vscode/prompt-tsx nodes. */
function promptText(tree: unknown): string {
  if (Array.isArray(tree)) return tree.map(promptText).join("");
  if (!isJsonObject(tree)) return "";
  if (typeof tree.text !== "string") return promptText(tree.node ?? tree.children);
  return (tree.lineBreakBefore ? "\n" : "") + tree.text;
}
