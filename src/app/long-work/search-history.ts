import { dirname } from "node:path";
import * as v from "valibot";
import { bodyOf } from "../../chat/body.ts";
import { type Chat, parseChat } from "../../chat/parse.ts";
import { showBlock } from "../../chat/show.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { isInsideAny, resolveLink } from "../../common/paths.ts";
import { readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { realPath } from "../../storage/real-path.ts";
import { defineTool } from "../../tools/define-tool.ts";
import { type Tool, textOutput } from "../../tools/tool.ts";
import { ownChatFolders } from "../own-chats.ts";

const LONGEST_CHAIN = 50;
const MOST_HITS = 15;
const EXCERPT = { before: 300, after: 900 };

interface Source {
  readonly path: string;
  readonly chat: Chat;
}

/** `current` gives the running chat, whose turns above its summary count as history too. */
export function searchHistoryTool(roots: readonly string[], chatPath: string, current: () => Chat): Tool {
  return defineTool({
    name: "search_history",
    description:
      "Find messages that the summary leaves out, in this chat and those it came from. Gives those that hold all words of the query, newest first.",
    readOnly: true,
    schema: v.object({ query: v.pipe(v.string(), v.minLength(1)) }),
    prepare({ query }) {
      const sources = chainFrom({ path: chatPath, chat: current() });
      // The file names its source, and the file is no authority: only this workspace's own chats go unasked.
      const own = ownChatFolders(roots).map(realPath);
      const guarded = sources.slice(1).filter(({ path }) => !isInsideAny(own, path));
      return {
        effects: guarded.map(({ path }) => ({ kind: "attach", path })),
        summary: `search_history ${query}`,
        run: async () => textOutput(search(sources, query)),
      };
    },
  });
}

function chainFrom(first: Source): Source[] {
  const chain = [first];
  for (const { path, chat } of chain) {
    const summary = chat.blocks.find(({ role }) => role === "summary");
    const from = summary && bodyOf(summary).note.from;
    if (typeof from !== "string" || chain.length === LONGEST_CHAIN) break;
    const next = realPath(resolveLink(dirname(path), from));
    const text =
      isChatPath(next) && !chain.some((source) => source.path === next) && readChatTextOrEmpty(next);
    if (text) chain.push({ path: next, chat: parseChat(text) });
  }
  return chain;
}

function search(sources: readonly Source[], query: string): string {
  const words = query.toLowerCase().trim().split(/\s+/);
  const hits = sources.flatMap(({ chat }, depth) => {
    const end = depth === 0 ? chat.blocks.findLastIndex(({ role }) => role === "summary") : undefined;
    const found = chat.blocks.slice(0, end).flatMap((block, index) => {
      const { role, text: said, calls } = showBlock(block);
      const text = [said, ...calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`)].join(
        "\n",
      );
      const lower = text.toLowerCase();
      if (role === "settings" || !words.every((word) => lower.includes(word))) return [];
      const at = lower.indexOf(words[0] ?? "");
      const excerpt = text.slice(Math.max(0, at - EXCERPT.before), at + EXCERPT.after).toWellFormed();
      return `[${depth === 0 ? "this chat" : `${depth} chat(s) back`}, block ${index + 1}, ${role}]\n${excerpt}`;
    });
    return found.reverse();
  });
  const more =
    hits.length > MOST_HITS
      ? [`${hits.length - MOST_HITS} older matches are left out. Add words to narrow the search.`]
      : [];
  return [...hits.slice(0, MOST_HITS), ...more].join("\n\n") || "No match. Try fewer or other words.";
}
