import type { TotalUsage } from "./view.ts";

/** Such as `0.012M`. */
export function formatTokens({ input, output }: TotalUsage): string {
  const millions = (input + output) / 1e6;
  return millions > 0 && millions < 0.0005 ? "<0.001M" : `${millions.toFixed(millions < 10 ? 3 : 1)}M`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 999_000) return `${Math.ceil(bytes / 1e3)} KB`;
  return bytes < 999e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
