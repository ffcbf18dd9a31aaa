import type { Prices } from "../config/profile.ts";
import type { Usage } from "./reply.ts";

/** In US dollars. Cache reads and writes with no price of their own count as plain input. */
export function costOf(usage: Usage, prices: Prices): number {
  const millionths =
    (usage.input - usage.cached - usage.cacheWrite) * prices.input +
    usage.cached * (prices.cachedInput ?? prices.input) +
    usage.cacheWrite * (prices.cacheWrite ?? prices.input) +
    usage.output * prices.output;
  return millionths / 1e6;
}
