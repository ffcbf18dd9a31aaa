import { userMessage } from "../prompt/request.ts";
import type { SideRequest } from "../prompt/side-requests.ts";
import type { ReplyEnd, ReplyEvent, Usage } from "../providers/reply.ts";
import type { Run } from "./run.ts";
import { type Spending, spendingOf } from "./spending.ts";

/** Asks the chat's model something small, with no tools and no thinking. Nothing of it enters the chat. */
export async function sendSideRequest(
  run: Run,
  { system, text }: SideRequest,
  maxTokens: number,
  onSpent: (spent: Spending) => void,
  signal = run.signal,
): Promise<{ text: string; stop: ReplyEnd["stop"] }> {
  let answer = "";
  let usage: Usage | undefined;
  // What an endpoint refuses of this request says nothing of the chat's own.
  const refused = new Set<string>();
  const reply = run.streamReply({
    profile: { ...run.profile, maxTokens, maxThinkingTokens: undefined, reasoningEffort: "none" },
    request: { system, tools: [], messages: [userMessage(text)], cacheKey: "aside" },
    quirks: {
      has: (quirk) => refused.has(quirk) || run.quirks.has(quirk),
      add: (quirk) => refused.add(quirk),
    },
    signal,
    onEvent(event: ReplyEvent): void {
      if (event.type === "text") answer += event.text;
      if (event.type === "usage") usage = event.usage;
    },
  });
  // A request that fails or is cancelled may have been billed too.
  const { stop } = await reply.finally(() => {
    const spent = spendingOf(usage, run.profile);
    run.guards.spend(spent);
    onSpent(spent);
  });
  return { text: answer.trim(), stop };
}
