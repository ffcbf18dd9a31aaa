import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { isJsonObject, type JsonObject } from "../../common/json.ts";
import { dataFolder } from "../../storage/folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";

/** How a server is spoken to. `initialize` opens the revisions up to 2025-11-25; `discover` the later ones. */
export interface Dialect {
  readonly transport: "stdio" | "streamable-http" | "sse";
  readonly greeting: "initialize" | "discover";
}

export interface ListedTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly readOnly: boolean;
}

/** What a server offers, and so what is remembered of it between starts. */
export interface Catalog {
  readonly dialect: Dialect;
  readonly tools: readonly ListedTool[];
  readonly hasPrompts: boolean;
  readonly hasResources: boolean;
}

const SLOW = "slow";

/** `key` is a hash of the server's config. A damaged record reads as none. */
export function recallCatalog(key: string): Catalog | undefined {
  const schema = v.object({
    dialect: v.object({
      transport: v.picklist(["stdio", "streamable-http", "sse"]),
      greeting: v.picklist(["initialize", "discover"]),
    }),
    tools: v.array(
      v.object({
        name: v.string(),
        description: v.string(),
        inputSchema: v.custom<JsonObject>(isJsonObject),
        readOnly: v.boolean(),
      }),
    ),
    hasPrompts: v.boolean(),
    hasResources: v.boolean(),
  });
  return withRecord(key, (path) => v.parse(schema, readRecord(path)));
}

export function rememberCatalog(key: string, catalog: Catalog | undefined): void {
  withRecord(key, (path) => (catalog ? writePrivateFile(path, JSON.stringify(catalog)) : rmSync(path)));
}

/** Whether a request has waited in vain for this server, which has listed no tools since. */
export function recallSlowness(key: string): boolean {
  return withRecord(key, (path) => readRecord(path) === SLOW) ?? false;
}

export function rememberSlowness(key: string): void {
  withRecord(key, (path) => writePrivateFile(path, JSON.stringify(SLOW)));
}

/** The record is only a cache: a full disk or a damaged file must not stop a server. */
function withRecord<T>(key: string, use: (path: string) => T): T | undefined {
  try {
    return use(join(dataFolder(), "mcp", `${key}.json`));
  } catch {
    return undefined;
  }
}
