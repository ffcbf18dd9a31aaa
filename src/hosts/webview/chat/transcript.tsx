import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { act, state } from "../bridge.ts";
import { Icon, IconButton } from "../ui/icon.tsx";
import { ReplySlots } from "./reply-slots.tsx";
import { RunStatus } from "./run-status.tsx";
import { strings } from "./strings.ts";
import { Turn } from "./turn.tsx";
import { following, goToLatest, hasNewer, turns } from "./turns.ts";
import { Waiting } from "./waiting.tsx";

const AT_END_PX = 8;
const NEAR_EDGE_PX = 400;

export function Transcript(): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const hasOlder = useComputed(() => state.transcript?.hasOlder);
  useLayoutEffect(() => (scroller.current ? manageScrolling(scroller.current) : undefined), []);
  const shown = turns.value;
  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section ref={scroller} class="scroller" aria-label={strings.conversation} tabIndex={0}>
        <div class="turns">
          {hasOlder.value && (
            <button type="button" class="chip older" onClick={() => act("showTurns", "older")}>
              {strings.showOlder}
            </button>
          )}
          {shown.length === 0 && <Welcome />}
          {shown.map((turn, index) => (
            <Turn key={turn.peek().id} turn={turn} isLast={index === shown.length - 1 && !hasNewer.value} />
          ))}
          <Waiting />
          {hasNewer.value ? (
            <button type="button" class="chip older" onClick={() => act("showTurns", "newer")}>
              {strings.showNewer}
            </button>
          ) : (
            <>
              <RunStatus />
              <ReplySlots />
            </>
          )}
        </div>
      </section>
      <JumpToEnd />
    </div>
  );
}

function JumpToEnd(): VNode | null {
  if (following.value) return null;
  return (
    <IconButton class="icon-button jump" icon="arrow-down" label={strings.toLatest} onClick={goToLatest} />
  );
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <Icon name="comment-discussion" />
      <h2>{strings.welcome}</h2>
      <p class="muted">{strings.welcomeDetail}</p>
      <dl class="facts">
        <dt>
          <kbd>@</kbd>
        </dt>
        <dd>{strings.atHint}</dd>
        <dt>
          <kbd>/</kbd>
        </dt>
        <dd>{strings.slashHint}</dd>
      </dl>
    </div>
  );
}

/** Keeps the end in view until the person scrolls up, selects or opens something; asks for more turns. */
function manageScrolling(scroller: HTMLElement): () => void {
  const firstTurn = (): Element | null => scroller.querySelector(".turn");
  let last = { top: 0, height: 0, first: firstTurn() };
  const remember = (): void => {
    last = { top: scroller.scrollTop, height: scroller.scrollHeight, first: firstTurn() };
  };
  const askedAt: { older?: number; newer?: number } = {};
  const below = (): number => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const isAtEnd = (): boolean => below() < AT_END_PX && !hasNewer.peek();
  const askFor = (which: "older" | "newer", edge: number | undefined): void => {
    if (askedAt[which] !== edge) act("showTurns", which);
    askedAt[which] = edge;
  };
  const toEnd = (): void => {
    scroller.scrollTop = scroller.scrollHeight;
    remember();
  };
  const isSelecting = (): boolean => {
    const selection = getSelection();
    return selection?.isCollapsed === false && scroller.contains(selection.anchorNode);
  };

  scroller.onscroll = (): void => {
    // When turns or a card go away, it is the browser that scrolls up, though as many may have come at the end.
    const hasLostNothing = scroller.scrollHeight >= last.height && firstTurn() === last.first;
    const wentUp = scroller.scrollTop < last.top && hasLostNothing;
    if (isAtEnd()) following.value = true;
    else if (wentUp) following.value = false;
    else if (following.peek() && firstTurn() !== last.first) toEnd();
    remember();
    const { hasOlder, ids } = state.transcript ?? {};
    if (following.peek()) return;
    if (hasNewer.peek() && below() < NEAR_EDGE_PX) askFor("newer", ids?.at(-1));
    if (!hasOlder || last.top > NEAR_EDGE_PX) return;
    // At the very top, the browser would not hold the view still while turns come in above it.
    scroller.scrollTop = Math.max(last.top, 1);
    askFor("older", ids?.[0]);
  };
  let clickedFold = false;
  scroller.onclick = ({ target }): void => {
    clickedFold = (target as Element).closest("summary") !== null;
  };
  const sizes = new ResizeObserver(() => {
    if (isAtEnd()) following.value = true;
    else if (clickedFold || isSelecting()) following.value = false;
    else if (following.peek()) toEnd();
    clickedFold = false;
    if (scroller.scrollHeight < last.height) remember();
  });
  for (const box of [scroller, ...scroller.children]) sizes.observe(box);
  following.value = true;
  const unsubscribe = following.subscribe((follows) => follows && toEnd());
  return () => {
    sizes.disconnect();
    unsubscribe();
  };
}
