import type { Entry, Layer, Values } from "./layer.ts";
import type { McpServerConfig } from "./mcp-server.ts";
import { DEFAULTS } from "./schema.ts";

type Defaults = Required<Pick<Values, keyof typeof DEFAULTS>>;

/** The layers so far, as one. */
export interface Merged extends Readonly<Omit<Values, keyof Defaults> & Defaults> {
  readonly rules: { readonly allow: string[]; readonly ask: string[]; readonly deny: string[] };
  readonly bridgedTools: string[];
  readonly apiConfigs: ReadonlyMap<string, Entry>;
  readonly serverEntries: ReadonlyMap<string, Entry>;
  readonly warnings: readonly string[];
}

export interface Settings extends Merged {
  /** Those that are approved, enabled and well formed. */
  readonly mcpServers: Readonly<Record<string, McpServerConfig>>;
  /** Why each of the others cannot start, by name: to be shown when MCP tools are wanted. */
  readonly mcpProblems: Readonly<Record<string, string>>;
}

export function defaultSettings(): Merged {
  return {
    ...DEFAULTS,
    rules: { allow: [], ask: [], deny: [] },
    bridgedTools: [],
    apiConfigs: new Map(),
    serverEntries: new Map(),
    warnings: [],
  };
}

/** The layer wins, but configs and servers merge by name, and rules add up so that none is lost. */
export function withLayer(below: Merged, layer: Partial<Layer>): Merged {
  const rules = (verdict: keyof Merged["rules"]): string[] => [
    ...new Set([...below.rules[verdict], ...(layer.values?.rules?.[verdict] ?? [])]),
  ];
  return {
    ...below,
    ...layer.values,
    rules: { allow: rules("allow"), ask: rules("ask"), deny: rules("deny") },
    apiConfigs: byName(below.apiConfigs, layer.apiConfigs),
    serverEntries: byName(below.serverEntries, layer.mcpServers),
    warnings: [...below.warnings, ...(layer.warnings ?? [])],
  };
}

function byName(below: ReadonlyMap<string, Entry>, above: readonly Entry[] = []): Map<string, Entry> {
  return new Map([...below, ...above.map((entry) => [entry.name, entry] as const)]);
}
