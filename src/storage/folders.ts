import { homedir } from "node:os";
import { join } from "node:path";

export function configFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "chatmd");
}

export function configFilePath(): string {
  return join(configFolder(), "config.json");
}

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || platformDataFolder(), "chatmd");
}

function platformDataFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return join(homedir(), ".local", "share");
}
