import type { VNode } from "preact";
import { formatTokens } from "../../../app/history/format.ts";
import type { TotalUsage } from "../../../app/history/view.ts";
import { state } from "../bridge.ts";
import { language } from "../language.ts";
import { strings } from "./strings.ts";

type Row = readonly [name: string, value: string];

const NEARLY_FULL = 0.8;

export function Tokens({ usage, model }: { usage: TotalUsage; model?: string }): VNode | null {
  const { input, cached, output, reasoning, cost } = usage;
  if (input + output === 0) return null;
  const rows: Row[] = [
    ...(model ? [[strings.model, model] as const] : []),
    [strings.input, formatCount(input)],
    [strings.cached, formatCount(cached)],
    [strings.output, formatCount(output)],
    [strings.reasoning, formatCount(reasoning)],
    ...(cost === undefined ? [] : [[strings.cost, `$${cost.toFixed(4)}`] as const]),
  ];
  return <Figure rows={rows} text={formatTokens(usage)} />;
}

/** The whole chat's tokens, and how full the model's window is. */
export function ChatUsage(): VNode | null {
  const { usage, context } = state.transcript ?? {};
  const size = state.setup?.contextWindow;
  if (!usage) return null;
  const fill = context && size ? Math.min(context / size, 1) : undefined;
  const rows: Row[] = [
    [strings.contextUsed, formatCount(context ?? 0)],
    [strings.contextWindow, size ? formatCount(size) : strings.unknown],
  ];
  return (
    <span class="chat-usage">
      <Tokens usage={usage} />
      {context !== undefined && (
        <Figure rows={rows} text={fill === undefined ? "" : `${Math.round(fill * 100)}%`}>
          <svg
            class={fill && fill > NEARLY_FULL ? "gauge full" : "gauge"}
            viewBox="0 0 16 16"
            aria-hidden="true"
          >
            <circle cx="8" cy="8" r="6" />
            <circle cx="8" cy="8" r="6" pathLength={1} stroke-dasharray={`${fill ?? 0} 1`} />
          </svg>
        </Figure>
      )}
    </span>
  );
}

/** A round figure, whose exact parts show under the pointer or with the keyboard's focus. */
function Figure({ rows, text, children }: { rows: readonly Row[]; text: string; children?: VNode }): VNode {
  return (
    <span class="figure">
      <button
        type="button"
        class="chip"
        aria-label={`${text} ${rows.map((row) => row.join(" ")).join(", ")}`}
      >
        {children}
        {text}
      </button>
      <dl class="facts hover-card">
        {rows.map(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name}=`}>{value}</dd>])}
      </dl>
    </span>
  );
}

export function formatCount(count: number): string {
  return count.toLocaleString(language.value);
}
