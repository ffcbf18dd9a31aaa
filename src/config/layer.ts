import { SettingsFailure } from "../common/failure.ts";
import { isJsonObject } from "../common/json.ts";
import { type SettingValues, settingsSchema } from "./schema.ts";
import { strings } from "./strings.ts";
import { validate, withoutUnset } from "./validate.ts";

/** Where settings were written. */
export interface Source {
  readonly kind: "file" | "editor" | "workspace" | "mcp-json";
  /** A path, or words for people. */
  readonly label: string;
  /** The workspace folder that holds it. */
  readonly root?: string;
}

/** A named config or server as it was written. It is checked only when used, so that it harms no other. */
export interface Entry {
  readonly name: string;
  readonly source: Source;
  readonly value: unknown;
}

export type Values = Omit<SettingValues, "apiConfigs" | "mcpServers">;

/** The settings of one source. */
export interface Layer {
  readonly source: Source;
  readonly values: Values;
  readonly apiConfigs: readonly Entry[];
  readonly mcpServers: readonly Entry[];
  readonly warnings: readonly string[];
}

export const PREFIX = "chatmd.";

/** Settings of chat.md that have no meaning here. */
const IGNORED = ["cliPath", "verboseLogging"];

/** Takes dotted keys, and passes over those of other extensions. */
export function readLayer(raw: Readonly<Record<string, unknown>>, source: Source): Layer {
  const own: Record<string, unknown> = {};
  const warnings: string[] = [];
  for (const [key, value] of Object.entries(raw)) {
    if (key === "chatmd") throw new SettingsFailure(`${source.label}: ${strings.nested}`);
    // In VS Code's own files, these are VS Code's servers.
    if (source.kind === "file" && holdsServers(key, value))
      warnings.push(
        `${source.label}: ${strings.wrongSpelling(key === "mcp" ? "mcp.servers" : key, `${PREFIX}mcpServers`)}`,
      );
    const name = key.replace(/^chatmd\./i, "");
    const known = Object.hasOwn(settingsSchema.entries, name);
    if (known && key === PREFIX + name) own[name] = value;
    else if (known || (name !== key && !IGNORED.includes(name))) {
      const message = `${source.label}: ${known ? strings.wrongSpelling(key, PREFIX + name) : strings.unknownKey(key)}`;
      // Going on without a restriction that someone meant to set is not safe.
      if (/^(rule|preset)/i.test(name)) throw new SettingsFailure(message);
      warnings.push(message);
    }
  }
  const { apiConfigs, mcpServers, ...rest } = withoutUnset(own);
  if (rest.rules !== undefined) asObject(rest.rules, source, `${PREFIX}rules`);
  return {
    source,
    values: validate(settingsSchema, rest, source.label, PREFIX),
    apiConfigs: entriesOf(apiConfigs, source, `${PREFIX}apiConfigs`),
    mcpServers: entriesOf(mcpServers, source, `${PREFIX}mcpServers`),
    warnings,
  };
}

function holdsServers(key: string, value: unknown): boolean {
  return key === "mcp" ? isJsonObject(value) && "servers" in value : ["servers", "mcp.servers"].includes(key);
}

export function entriesOf(byName: unknown, source: Source, key: string): Entry[] {
  return Object.entries(asObject(byName ?? {}, source, key)).map(([name, value]) => ({
    name,
    source,
    value,
  }));
}

export function asObject(value: unknown, source: Source, key: string): Readonly<Record<string, unknown>> {
  if (isJsonObject(value)) return value;
  throw new SettingsFailure(`${source.label}: ${strings.notObject(key)}`);
}
