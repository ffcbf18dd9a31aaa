import { homedir } from "node:os";
import { sha256 } from "../../common/hash.ts";
import { isJsonObject, type JsonObject } from "../../common/json.ts";
import { isLoopback } from "../../config/address.ts";
import type { McpCall } from "../../policy/effect.ts";
import { type Mention, mentionsIn, pathsOf } from "../bridged-paths.ts";
import type { ListedTool } from "./catalog.ts";
import type { Target } from "./server.ts";
import { serverFolders } from "./stdio/folders.ts";

const FILE_ARGUMENT =
  /(path|(?<!pro)file(_?name)?|dir|director(y|ie)|folder|uri|target|dest(ination)?|^(dst|to|output))s?$/i;
/** What is read from must exist, so with no folder or first dot, it may as well be code, such as `process.env`. */
const SOURCE_ARGUMENT = /(source|^src|^from)s?$/i;
const COMMAND_ARGUMENT = /(command|cmd|arg|argument)s?$/i;
const TEXT_ARGUMENT =
  /(quer(y|ie)|pattern|regex|json_?path|^xpath|search|title|exclude|ignore|^q|^value)s?$/i;
/** A tool that takes one of these works on a hosted repository or store, even if its server runs here. */
const HOSTED_ARGUMENT = /^(owner|(project|repo|repository)_?(id|key|slug)|bucket(_?name)?)$/i;

export function mcpEffect(
  target: Target,
  tool: Pick<ListedTool, "name" | "readOnly" | "inputSchema">,
  input: JsonObject,
): McpCall {
  return {
    kind: "mcp",
    server: target.name,
    tool: tool.name,
    readOnly: tool.readOnly,
    // Switching one tool off does not make it another server.
    definition: sha256(JSON.stringify({ ...target.config, toolLists: undefined })),
    ...namedFiles(target, tool.inputSchema, input),
  };
}

function namedFiles(
  { config, roots }: Target,
  { properties }: JsonObject,
  input: JsonObject,
): Pick<McpCall, "paths" | "possiblePaths"> {
  if (config.transport !== "stdio" && !isLoopback(config.url)) return { paths: [], possiblePaths: [] };
  const mentions = mentionsIn(input).filter(({ name, kind }) =>
    kind === "word" ? COMMAND_ARGUMENT.test(name) : kind === "value" && !TEXT_ARGUMENT.test(name),
  );
  // The schema decides, because the model can add any argument to a call.
  if (isJsonObject(properties) && Object.keys(properties).some((name) => HOSTED_ARGUMENT.test(name)))
    return { paths: [], possiblePaths: pathsOf(mentions, [], homedir()) };
  const own = config.transport === "stdio" ? Object.values(serverFolders(config, roots)).flat() : [];
  const pathsWhere = (test: (mention: Mention) => boolean): string[] =>
    pathsOf(mentions.filter(test), [...roots, ...own], homedir());
  return {
    paths: pathsWhere(isSurelyFile),
    possiblePaths: pathsWhere((mention) => !isSurelyFile(mention)),
  };
}

function isSurelyFile({ name, spelling }: Mention): boolean {
  return SOURCE_ARGUMENT.test(name) ? /^\.|[\\/]/.test(spelling) : FILE_ARGUMENT.test(name);
}
