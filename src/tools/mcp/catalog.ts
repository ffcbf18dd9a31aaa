import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { sha256 } from "../../common/hash.ts";
import { isJsonObject, type JsonObject } from "../../common/json.ts";
import { dataFolder } from "../../storage/folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";

const catalogSchema = v.object({
  dialect: v.object({
    transport: v.picklist(["stdio", "streamable-http", "sse"]),
    /** `initialize` opens the revisions up to 2025-11-25, and `discover` the later ones. */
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

/** What a server offers, and how it is spoken to. It is cached between starts. */
export type Catalog = v.InferOutput<typeof catalogSchema>;
export type Dialect = Catalog["dialect"];
export type ListedTool = Catalog["tools"][number];

/** `slow`: a request has waited in vain for this server, which has listed no tools since. */
type CacheEntry = Catalog | "slow" | undefined;

/** `identity` is the server's. A damaged entry reads as none. */
export function readCache(identity: string): CacheEntry {
  return withCacheFile(identity, (path) => {
    const entry = readRecord(path);
    return entry === "slow" ? entry : v.parse(catalogSchema, entry);
  });
}

export function writeCache(identity: string, entry: CacheEntry): void {
  withCacheFile(identity, (path) => (entry ? writePrivateFile(path, JSON.stringify(entry)) : rmSync(path)));
}

/** A full disk or a damaged file must not stop a server. */
function withCacheFile<T>(identity: string, use: (path: string) => T): T | undefined {
  try {
    return use(join(dataFolder(), "mcp", `${sha256(identity)}.json`));
  } catch {
    return undefined;
  }
}
