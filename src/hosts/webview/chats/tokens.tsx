import type { VNode } from "preact";
import type { TotalUsage } from "../../../app/history/listed-chat.ts";
import { millionsOf } from "../../../app/history/tokens.ts";
import { strings } from "./strings.ts";

/** In millions, with the exact split and the cost on hover. */
export function Tokens({ usage }: { usage: TotalUsage }): VNode | null {
  const { input, cached, output, reasoning, cost } = usage;
  if (input + output === 0) return null;
  const exact = (count: number): string => count.toLocaleString("en");
  const lines = [
    strings.input(exact(input), exact(cached)),
    strings.output(exact(output), exact(reasoning)),
    ...(cost === undefined ? [] : [strings.cost(cost.toFixed(cost < 1 ? 4 : 2))]),
  ];
  return (
    <span class="tokens" title={lines.join("\n")}>
      {millionsOf(usage)}
    </span>
  );
}
