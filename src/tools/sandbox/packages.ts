import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { isInsideAny } from "../../policy/names.ts";
import { REGISTRY_SETTINGS } from "../../policy/sensitive.ts";
import { resolved, smallFile, statOf } from "./files.ts";
import type { Rule } from "./layout.ts";
import { standIn } from "./stand-in.ts";

/**
 * By the programs that use them. `~` is home, `%` the system's cache folder, and `$NAME` a variable. Folders
 * that hold settings or programs on PATH, such as `~/.cargo` and `~/.gradle` as a whole, are left out.
 */
const CACHES: readonly (readonly [programs: RegExp, folders: readonly string[]])[] = [
  [/\b(npm|npx)\b/, ["~/.npm", "$npm_config_cache", "%/node-gyp"]],
  [
    /\b(pnpm|pnpx)\b/,
    [
      "%/pnpm",
      "%/node/corepack",
      process.platform === "darwin" ? "~/Library/pnpm/store" : "~/.local/share/pnpm/store",
    ],
  ],
  [/\byarn\b/, ["%/yarn", "%/node/corepack", "~/.yarn/berry"]],
  [/\bbunx?\b/, ["~/.bun/install/cache"]],
  [/\bdeno\b/, ["%/deno"]],
  [/\bplaywright\b/, ["%/ms-playwright"]],
  [/\bpip3?\b/, ["%/pip", "$PIP_CACHE_DIR"]],
  [/\buvx?\b/, ["~/.cache/uv", "$UV_CACHE_DIR"]],
  [/\bpoetry\b/, ["%/pypoetry"]],
  [/\bcargo\b/, ["~/.cargo/registry", "~/.cargo/git"]],
  [/\bgo\b/, ["%/go-build", "~/go/pkg", "$GOCACHE", "$GOMODCACHE"]],
  [/\bgolangci-lint\b/, ["%/golangci-lint"]],
  [/\bmvnw?\b/, ["~/.m2/repository", "~/.m2/wrapper"]],
  [
    /\bgradlew?\b/,
    ["caches", "wrapper", "daemon", "native", "notifications", "workers", ".tmp"].map(
      (name) => `~/.gradle/${name}`,
    ),
  ],
  [/\bdotnet\b/, ["~/.nuget/packages", "~/.local/share/NuGet"]],
  [/\bcomposer\b/, ["%/composer"]],
  [/\b(dart|flutter)\b/, ["~/.pub-cache/hosted", "~/.pub-cache/hosted-hashes", "~/.pub-cache/_temp"]],
  [/\bccache\b/, ["%/ccache"]],
];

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
  return CACHES.flatMap(([programs, folders]) =>
    folders
      .map(expand)
      .filter((folder) => folder.startsWith("/") && !isInsideAny(roots, folder))
      .filter((folder) => statOf(folder) || (programs.test(command) && made(folder)))
      .map((folder) => ({ kind: "write", path: resolved(folder) })),
  );
}

function made(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    return true;
  } catch {
    return false;
  }
}

/** An install needs the registry's address from these files, and its scripts must not get the credentials. */
export function registryRules(home: string): Rule[] {
  return REGISTRY_SETTINGS.flatMap((name): Rule[] => {
    const path = resolved(join(home, name));
    const text = smallFile(path)?.toString();
    if (text === undefined) return [];
    const harmless = withoutCredentials(text);
    return [
      harmless === text ? { kind: "protect", path } : { kind: "hideFile", path, standIn: standIn(harmless) },
    ];
  });
}

function withoutCredentials(settings: string): string {
  return settings
    .replace(/<(servers|password|passphrase)>.*?<\/\1>/gs, "")
    .replace(/^([ \t]*)[^\n<=]*(auth|token|password|secret|\bkey)[\w"' ]*[=:].*\n?(\1[ \t]+.*\n?)*/gim, "")
    .replace(/(?<=:\/\/)[^/\s]+@/g, "");
}
