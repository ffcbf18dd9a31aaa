import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** A guess, which only the scroll bar shows. */
const CHARACTERS_PER_PX = 3;
const DRAWN_WITHIN = "2000px";

interface LazyPartsProps {
  parts: readonly string[];
  children(part: string, isLast: boolean): ComponentChildren;
}

/** Draws the last part of a long text at once, and each other part when it is scrolled near. */
export function LazyParts({ parts, children: draw }: LazyPartsProps): VNode {
  return (
    <>
      {parts.map((part, index) => (
        <Part key={index} length={part.length} isLast={index === parts.length - 1}>
          {draw(part, index === parts.length - 1)}
        </Part>
      ))}
    </>
  );
}

function Part(props: { length: number; isLast: boolean; children: ComponentChildren }): VNode {
  const isDrawn = useSignal(props.isLast);
  const gap = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    if (!gap.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => (isDrawn.value ||= entries.some(({ isIntersecting }) => isIntersecting)),
      { root: gap.current.closest(".scroller"), rootMargin: DRAWN_WITHIN },
    );
    observer.observe(gap.current);
    return () => observer.disconnect();
  }, [isDrawn.value, props.isLast]);
  if (isDrawn.value || props.isLast) return <>{props.children}</>;
  return <span ref={gap} class="undrawn" style={{ height: `${props.length / CHARACTERS_PER_PX}px` }} />;
}
