import { join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { REGISTRY_SETTINGS } from "../../policy/sensitive.ts";
import { statsAt } from "../../storage/stats.ts";
import { ensureFolder, resolved, resolvedOutside, smallFile, standIn } from "./files.ts";
import type { Rule } from "./layout.ts";

/**
 * By the programs that use them. `~` is home, `%` the system's cache folder, and `$NAME` a variable. Folders
 * that hold settings or programs on PATH, such as `~/.cargo` and `~/.gradle` as a whole, are left out.
 */
const CACHES: readonly (readonly [programs: string, folders: readonly string[]])[] = [
  ["npm|npx", ["~/.npm", "$npm_config_cache", "%/node-gyp"]],
  [
    "pnpm|pnpx",
    [
      "%/pnpm",
      "%/node/corepack",
      process.platform === "darwin" ? "~/Library/pnpm/store" : "~/.local/share/pnpm/store",
    ],
  ],
  ["yarn", ["%/yarn", "%/node/corepack", "~/.yarn/berry"]],
  ["bunx?", ["~/.bun/install/cache"]],
  ["deno", ["%/deno"]],
  ["playwright", ["%/ms-playwright"]],
  ["pip3?", ["%/pip", "$PIP_CACHE_DIR"]],
  ["uvx?", ["~/.cache/uv", "$UV_CACHE_DIR"]],
  ["poetry", ["%/pypoetry"]],
  ["cargo", ["~/.cargo/registry", "~/.cargo/git"]],
  ["go", ["%/go-build", "~/go/pkg", "$GOCACHE", "$GOMODCACHE"]],
  ["golangci-lint", ["%/golangci-lint"]],
  ["mvnw?", ["~/.m2/repository", "~/.m2/wrapper"]],
  [
    "gradlew?",
    ["caches", "wrapper", "daemon", "native", "notifications", "workers", ".tmp"].map(
      (name) => `~/.gradle/${name}`,
    ),
  ],
  ["dotnet", ["~/.nuget/packages", "~/.local/share/NuGet"]],
  ["composer", ["%/composer"]],
  ["dart|flutter", ["~/.pub-cache/hosted", "~/.pub-cache/hosted-hashes", "~/.pub-cache/_temp"]],
  ["ccache", ["%/ccache"]],
];

const PROGRAM_POSITION = String.raw`(^|[;&|(\n/]|\b(npx|exec|time) | -m |=\S{0,200} )\s{0,20}`;

/** A command cannot make a missing cache itself, so one is made for the programs that it names. */
export function cacheRules(command: string, roots: readonly string[], home: string): Rule[] {
  const caches =
    process.platform === "darwin"
      ? join(home, "Library/Caches")
      : process.env.XDG_CACHE_HOME || join(home, ".cache");
  const expand = (entry: string): string =>
    entry.startsWith("$")
      ? (process.env[entry.slice(1)] ?? "")
      : join(entry.startsWith("~") ? home : caches, entry.slice(1));
  return CACHES.flatMap(([programs, entries]) => {
    const folders = entries
      .map(expand)
      .filter((folder) => folder.startsWith("/") && !isInsideAny(roots, folder));
    if (new RegExp(`${PROGRAM_POSITION}(${programs})(\\s|$)`).test(command)) folders.forEach(ensureFolder);
    return folders.filter(statsAt).map((folder) => ({ kind: "write", path: resolved(folder) }));
  });
}

/** An install needs the registry's address from these files, and its scripts must not get the credentials. */
export function registryRules(roots: readonly string[], home: string): Rule[] {
  return REGISTRY_SETTINGS.flatMap((name): Rule[] => {
    const path = resolvedOutside(roots, join(home, name));
    const text = smallFile(path)?.toString();
    if (text === undefined) return [];
    const harmless = withoutCredentials(text);
    return [
      harmless === text ? { kind: "show", path } : { kind: "hideFile", path, standIn: standIn(harmless) },
    ];
  });
}

function withoutCredentials(settings: string): string {
  return settings
    .replace(/<(servers|password|passphrase)>.*?<\/\1>/gs, "")
    .replace(/^([ \t]*)[^\n<=]*(auth|token|password|secret|\bkey)[\w"' ]*[=:].*\n?(\1[ \t]+.*\n?)*/gim, "")
    .replace(/(?<=:\/\/)[^/\s]+@/g, "");
}
