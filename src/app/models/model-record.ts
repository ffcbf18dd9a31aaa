import { join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isJsonObject } from "../../common/json.ts";
import type { Endpoint } from "../../config/profile.ts";
import type { ModelInfo } from "../../providers/model-info.ts";
import { dataFolder } from "../../storage/folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";

/** What is known of one config's models. */
interface ModelRecord {
  /** What the endpoint last listed. Absent before the first refresh. */
  readonly listed?: readonly ModelInfo[];
  readonly typed?: readonly string[];
  readonly excluded?: readonly string[];
}

type Owner = Pick<Endpoint, "name" | "baseUrl">;

function pathOf({ name, baseUrl }: Owner): string {
  return join(dataFolder(), "models", `${sha256(`${name} ${baseUrl}`).slice(0, 16)}.json`);
}

export function modelRecord(config: Owner): ModelRecord {
  const record = readRecord(pathOf(config));
  return isJsonObject(record) ? (record as ModelRecord) : {};
}

export function updateModelRecord(config: Owner, change: ModelRecord): void {
  writePrivateFile(pathOf(config), JSON.stringify({ ...modelRecord(config), ...change }));
}

export function listedModel(config: Owner, id: string): ModelInfo | undefined {
  return modelRecord(config).listed?.find((model) => model.id === id);
}
