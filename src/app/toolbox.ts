import type { Tools } from "../agent/run.ts";
import type { Chat } from "../chat/parse.ts";
import { readReply } from "../chat/reply.ts";
import { inContext } from "../chat/turns.ts";
import type { Mode } from "../common/modes.ts";
import { wireName } from "../prompt/tool-names.ts";
import { LOAD_TOOLS, offerTools } from "../tools/mcp/deferred.ts";
import type { Tool } from "../tools/tool.ts";

interface ToolSources {
  readonly mode: Mode;
  readonly fixed: readonly Tool[];
  /** Offered once a summary hides part of the conversation. */
  history(chat: () => Chat): Tool;
  /** The same array for as long as nothing changes. */
  mcp(): Promise<readonly Tool[]>;
}

const BARRED: Readonly<Record<Mode, string | undefined>> = {
  chat: "this chat is in Chat mode, which has no tools.",
  plan: "this chat is in Plan mode, where nothing may be written or run. Finish the plan; the user can then hand it to Agent mode.",
  agent: undefined,
};

/** Gives the tools that a chat has at this moment. */
export function toolbox({ mode, fixed, history, mcp }: ToolSources): (chat: Chat) => Promise<Tools> {
  const exists = (tool: Tool): boolean => mode === "agent" || (mode === "plan" && tool.readOnly);
  let servers = { all: [] as readonly Tool[], usable: [] as readonly Tool[] };
  let last: { readonly count: number; readonly tools: Tools } | undefined;
  let current: Chat;
  let searchHistory: Tool | undefined;

  return async (chat) => {
    const all = mode === "chat" ? servers.all : await mcp();
    if (all !== servers.all) [servers, last] = [{ all, usable: all.filter(exists) }, undefined];
    current = chat;
    if (!searchHistory && mode !== "chat" && inContext(chat).summary) searchHistory = history(() => current);
    const added = [
      ...(searchHistory ? [searchHistory] : []),
      ...offerTools(servers.usable, loadedNames(chat)),
    ];
    if (last?.count === added.length) return last.tools;
    const offered = [...fixed.filter(exists), ...added];
    const find = finder([...offered, ...fixed, ...all]);
    last = {
      count: added.length,
      tools: { offered, find, barred: (tool) => (exists(tool) ? undefined : BARRED[mode]) },
    };
    return last.tools;
  };
}

/** An old chat names a server's tool without the server. */
function finder(tools: readonly Tool[]): (name: string) => Tool | undefined {
  return (name) =>
    tools.find((tool) => tool.name === name) ??
    tools.find((tool) => wireName(tool.name) === name) ??
    tools.find((tool) => tool.name.slice(tool.name.indexOf(".") + 1) === name);
}

function* loadedNames({ blocks }: Chat): Iterable<string> {
  for (const block of blocks.filter(({ role }) => role === "assistant"))
    for (const { name, arguments: input } of readReply(block).calls)
      yield* name === LOAD_TOOLS && Array.isArray(input.names) ? input.names.map(String) : [name];
}
