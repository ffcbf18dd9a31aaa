import { homedir } from "node:os";
import { join } from "node:path";
import { realPath } from "./real-path.ts";

export function configFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "chatmd");
}

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || platformDataFolder(), "chatmd");
}

/** The folders by which the policy tells sensitive files, with their links resolved. */
export function userFolders(): { home: string; privateFolders: string[] } {
  return { home: realPath(homedir()), privateFolders: [configFolder(), dataFolder()].map(realPath) };
}

function platformDataFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return join(homedir(), ".local", "share");
}
