import { isAbsolute, join } from "node:path";
import { homePaths, movedPaths } from "../../common/home-paths.ts";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { REGISTRY_SETTINGS } from "../../policy/sensitive.ts";
import { statsAt } from "../../storage/stats.ts";
import { ensureFolder, resolved, resolvedOutside, smallFile, standIn } from "./files.ts";
import type { Rule } from "./layout.ts";

/**
 * From home, by the programs that use them. Folders that hold settings or programs on PATH, such as `.cargo` and
 * `.gradle` as a whole, are left out.
 */
const CACHES: readonly (readonly [programs: string, folders: readonly string[]])[] = [
  ["npm|npx", [".npm", ".cache/node-gyp"]],
  ["pnpm|pnpx", [".cache/pnpm", ".cache/node/corepack", ".local/share/pnpm/store"]],
  ["yarn", [".cache/yarn", ".cache/node/corepack", ".yarn/berry"]],
  ["bunx?", [".bun/install/cache"]],
  ["deno", [".cache/deno"]],
  ["playwright", [".cache/ms-playwright"]],
  ["pip3?", [".cache/pip"]],
  ["uvx?", [".cache/uv"]],
  ["poetry", [".cache/pypoetry"]],
  ["cargo", [".cargo/registry", ".cargo/git"]],
  ["go", [".cache/go-build", "go/pkg/mod", "go/pkg/sumdb"]],
  ["golangci-lint", [".cache/golangci-lint"]],
  ["mvnw?", [".m2/repository", ".m2/wrapper"]],
  [
    "gradlew?",
    ["caches", "wrapper", "daemon", "native", "notifications", "workers", ".tmp"].map(
      (name) => `.gradle/${name}`,
    ),
  ],
  ["dotnet", [".nuget/packages", ".local/share/NuGet"]],
  ["composer", [".cache/composer"]],
  ["dart|flutter", [".pub-cache/hosted", ".pub-cache/hosted-hashes", ".pub-cache/_temp"]],
  ["ccache", [".cache/ccache"]],
];

const PROGRAM_POSITION = String.raw`(^|[;&|(\n/]|\b(npx|exec|time) | -m |=\S{0,200} )\s{0,20}`;

/** A command cannot make a missing cache itself, so one is made for the programs that it names. */
export function cacheRules(command: string, roots: readonly string[], home: string): Rule[] {
  const isCache = (folder: string): boolean =>
    isAbsolute(folder) && !isInsideAny(roots, folder) && !isInside(resolved(folder), home);
  return CACHES.flatMap(([programs, entries]) => {
    const isNamed = new RegExp(`${PROGRAM_POSITION}(${programs})(\\s|$)`).test(command);
    return entries.flatMap((entry): Rule[] => {
      const usual = join(home, onThisSystem(entry));
      const moved = movedPaths(entry, home, process.env);
      if (isNamed) (moved.length > 0 ? moved : [usual]).filter(isCache).forEach(ensureFolder);
      const present = [usual, ...moved].filter((folder) => statsAt(folder) && isCache(folder));
      return present.map((folder) => ({ kind: "write", path: resolved(folder) }));
    });
  });
}

function onThisSystem(entry: string): string {
  if (process.platform !== "darwin" || entry === ".cache/uv") return entry;
  return entry.replace(".cache/", "Library/Caches/").replace(".local/share/pnpm", "Library/pnpm");
}

/** An install needs the registry's address from these files, and its scripts must not get the credentials. */
export function registryRules(roots: readonly string[], home: string): Rule[] {
  // To git, a stand-in for a project's own file would be an edit.
  const isUsers = (place: string): boolean =>
    isAbsolute(place) && (isInsideAny(roots, home) || !isInsideAny(roots, place));
  return homePaths(REGISTRY_SETTINGS, home, process.env)
    .filter(isUsers)
    .flatMap((place): Rule[] => {
      const path = resolvedOutside(roots, place);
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
