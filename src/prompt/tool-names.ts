import { sha256 } from "../common/hash.ts";

const LEGAL = /^[A-Za-z][\w-]{0,63}$/;
const LIMIT = 64;

/**
 * The name that every provider accepts for a tool. It depends on nothing else, so history reads the same
 * when servers come and go, and two tools never share one.
 */
export function wireName(name: string): string {
  if (LEGAL.test(name)) return name;
  const dot = name.indexOf(".");
  const [server, tool] = [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
  const joined = `${server}__${tool}`;
  if (LEGAL.test(joined) && joined.indexOf("__") === dot) return joined;
  const ending = `_${sha256(name).slice(0, 8)}__${tool.replace(/[^\w-]/g, "_")}`;
  const start = server.replace(/[^\w-]|^[^A-Za-z]+/g, "").replace(/^(?![A-Za-z])/, "t");
  return (start.slice(0, Math.max(1, LIMIT - ending.length)) + ending).slice(0, LIMIT);
}
