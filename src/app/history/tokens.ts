import type { TotalUsage } from "./listed-chat.ts";

/** Such as `0.012M`. */
export function millionsOf({ input, output }: TotalUsage): string {
  const millions = (input + output) / 1e6;
  return millions > 0 && millions < 0.0005 ? "<0.001M" : `${millions.toFixed(millions < 10 ? 3 : 1)}M`;
}
