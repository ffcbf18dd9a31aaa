import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { statsAt } from "../../storage/stats.ts";
import { resolved } from "../../tools/sandbox/files.ts";
import { cacheRules } from "../../tools/sandbox/packages.ts";
import { trustedPath } from "../../tools/sandbox/programs.ts";
import type { ScratchView } from "../../tools/workspace.ts";

/** The top folders that hold the system and what is installed for everyone, or that the sandbox replaces. */
const SYSTEM =
  /^(s?bin|lib\w*|usr|etc|opt|var|run|tmp|dev|proc|sys|nix|gnu|snap|System|Library|Applications|private)$/;

/** What programs under home need beside their folder on PATH. */
const TOOLS_IN_HOME = [
  ...[".gitconfig", ".config/git", ".config/go", ".config/mise", ".tool-versions", ".local/lib"],
  ...[".rustup", ".nvm", ".sdkman", ".jdks", ".gem", ".dotnet", ".rye", "Library/Java", "Library/Python"],
  ...["uv", "pipx", "mise", "fnm", "pnpm", "gem"].map((name) => `.local/share/${name}`),
  ...[".local/pipx", ".local/state/fnm_multishells", "Library/Application Support/fnm"],
];
const TOOL_VARIABLES = ["JAVA_HOME", "GOROOT", "RUSTUP_HOME", "CONDA_PREFIX", "VIRTUAL_ENV", "ANDROID_HOME"];

/**
 * A replayed script sees the copy, the system, the installed tools and what the user has `allowed`. Whatever
 * else it read would decide its result on this machine alone, and could end up in the report.
 */
export function scratchView(realRoots: readonly string[], allowed: readonly string[]): ScratchView {
  if (process.platform === "win32") return { hidden: [], shown: [] };
  const home = resolved(homedir());
  const others = readdirSync("/").flatMap((name) => (SYSTEM.test(name) ? [] : `/${name}`));
  const hidden = [...others, home].filter((path) => path !== "/" && statsAt(path)?.isDirectory());
  const programs = [...trustedPath(realRoots), dirname(process.execPath)];
  // These hold more than a tool.
  const broad = [home, join(home, ".local"), ...realRoots];
  const isTool = (path: string): boolean => !broad.some((place) => isInsideAny([path], place));
  const named = [
    ...programs,
    ...TOOLS_IN_HOME.map((name) => join(home, name)),
    ...TOOL_VARIABLES.flatMap((name) => process.env[name] || []),
  ];
  const tools = [
    ...named.map(resolved),
    ...programs.map(resolved).flatMap((path) => (/^(bin|shims)$/.test(basename(path)) ? dirname(path) : [])),
    ...cacheRules("", realRoots, home).map(({ path }) => path),
  ].filter(isTool);
  // A link in a hidden folder is gone with it, and programs know only the link's name.
  const links = named.filter((path) => tools.includes(resolved(path)) && !isInsideAny(tools, path));
  const lacking = [...tools, ...links].filter((path) => isInsideAny(hidden, path) && existsSync(path));
  const shown = [...lacking, ...allowed].filter((path) => !isInsideAny(realRoots, path));
  return { hidden: [...hidden, ...realRoots], shown };
}
