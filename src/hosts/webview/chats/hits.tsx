import type { VNode } from "preact";
import { act, request } from "../bridge.ts";
import { useRequest } from "../ui/hooks.ts";
import { Problem } from "../ui/notice.tsx";
import { strings } from "./strings.ts";

const MOST_HITS = 50;
/** Each search reads every chat, so it waits for a pause in the typing. */
const PAUSE_MS = 200;

/** The turns that hold the words, in archived chats too. */
export function Hits({ query }: { query: string }): VNode {
  const { value: hits, problem } = useRequest(
    () => request("searchChats", query, MOST_HITS),
    [query],
    PAUSE_MS,
  );
  return (
    <section class="chat-hits" aria-label={strings.inMessages}>
      <h2>{strings.inMessages}</h2>
      <Problem text={problem} />
      {hits?.length === 0 && <p class="muted">{strings.noHits}</p>}
      {hits?.map(({ path, turn, title, excerpt: [before, match, after] }) => (
        <button
          key={`${turn} ${path}`}
          type="button"
          class="chat-entry"
          onClick={() => act("openTurn", path, turn)}
        >
          <span class="chat-excerpt">
            {before}
            <mark>{match}</mark>
            {after}
          </span>
          <span class="chat-facts">
            <span class="ellipsis">{title}</span>
          </span>
        </button>
      ))}
      {hits?.length === MOST_HITS && <p class="muted">{strings.moreHits}</p>}
    </section>
  );
}
