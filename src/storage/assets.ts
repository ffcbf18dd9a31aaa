import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { isInside } from "../common/paths.ts";
import { timeStampedName } from "./chat-folders.ts";
import { realPath } from "./real-path.ts";

const ASSET_LIMIT_BYTES = 20 * 2 ** 20;

export interface Asset {
  readonly path: string;
  readonly bytes: Buffer;
}

/** A chat's long results and images. Targets are relative to the chat's folder. */
export interface Assets {
  add(data: string | Buffer, extension: string): string;
  /** Undefined unless the target really is a file in the assets folder. */
  read(target: string): Asset | undefined;
}

export function chatAssets(chatFolder: string, folder: string): Assets {
  return {
    add(data, extension): string {
      const path = join(folder, `tool-result-${timeStampedName()}.${extension}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, data, { flag: "wx" });
      return relative(chatFolder, path).replaceAll(sep, "/");
    },
    read(target): Asset | undefined {
      const named = resolve(chatFolder, target);
      if (!isInside(folder, named)) return undefined;
      try {
        const path = realPath(named);
        const stats = statSync(path);
        const usable = isInside(folder, path) && stats.isFile() && stats.size <= ASSET_LIMIT_BYTES;
        return usable ? { path, bytes: readFileSync(path) } : undefined;
      } catch {
        // The chat goes on without it, whatever the reason.
        return undefined;
      }
    },
  };
}
