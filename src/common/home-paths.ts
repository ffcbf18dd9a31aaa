import { delimiter, join } from "node:path";
import { expandHome } from "./paths.ts";

/** By the variable that moves it, a program's usual place under home. */
export const MOVED_BY: Readonly<Record<string, string>> = {
  XDG_CONFIG_HOME: ".config",
  XDG_DATA_HOME: ".local/share",
  XDG_CACHE_HOME: ".cache",
  APPDATA: "AppData/Roaming",

  AWS_CONFIG_FILE: ".aws/config",
  AWS_SHARED_CREDENTIALS_FILE: ".aws/credentials",
  AZURE_CONFIG_DIR: ".azure",
  CLAUDE_CONFIG_DIR: ".claude",
  CLOUDSDK_CONFIG: ".config/gcloud",
  CODEX_HOME: ".codex",
  DOCKER_CONFIG: ".docker",
  GH_CONFIG_DIR: ".config/gh",
  GNUPGHOME: ".gnupg",
  GOOGLE_APPLICATION_CREDENTIALS: ".config/gcloud/application_default_credentials.json",
  HF_HOME: ".cache/huggingface",
  HISTFILE: ".bash_history",
  KUBECONFIG: ".kube/config",
  NETRC: ".netrc",
  PASSWORD_STORE_DIR: ".password-store",
  PGPASSFILE: ".pgpass",

  BUN_INSTALL: ".bun",
  CARGO_HOME: ".cargo",
  CCACHE_DIR: ".cache/ccache",
  COMPOSER_CACHE_DIR: ".cache/composer",
  COREPACK_HOME: ".cache/node/corepack",
  DENO_DIR: ".cache/deno",
  GOCACHE: ".cache/go-build",
  GOMODCACHE: "go/pkg/mod",
  GOPATH: "go",
  GRADLE_USER_HOME: ".gradle",
  NPM_CONFIG_CACHE: ".npm",
  npm_config_cache: ".npm",
  NPM_CONFIG_USERCONFIG: ".npmrc",
  npm_config_userconfig: ".npmrc",
  NUGET_PACKAGES: ".nuget/packages",
  PIP_CACHE_DIR: ".cache/pip",
  PIP_CONFIG_FILE: ".config/pip/pip.conf",
  PLAYWRIGHT_BROWSERS_PATH: ".cache/ms-playwright",
  PNPM_HOME: ".local/share/pnpm",
  POETRY_CACHE_DIR: ".cache/pypoetry",
  PUB_CACHE: ".pub-cache",
  UV_CACHE_DIR: ".cache/uv",
  UV_CONFIG_FILE: ".config/uv/uv.toml",
  YARN_CACHE_FOLDER: ".cache/yarn",
};

type Environment = Readonly<Record<string, string | undefined>>;

/** Where `entries`, given from home, usually lie, and where they have been moved. */
export function homePaths(entries: readonly string[], home: string, env: Environment): string[] {
  return [...new Set(entries.flatMap((entry) => [join(home, entry), ...movedPaths(entry, home, env)]))];
}

/** Where `env` has put `entry`, or a part of it. A variable may hold a list, as `KUBECONFIG` does. */
export function movedPaths(entry: string, home: string, env: Environment): string[] {
  return moversOf(entry).flatMap(([variable, usual]) => {
    const places = env[variable]?.split(delimiter).filter(Boolean) ?? [];
    return places.map((place) => join(expandHome(place, home), entry.slice(usual.length)));
  });
}

const movers = new Map<string, [variable: string, usual: string][]>();

/** Kept, since every command asks for each entry. */
function moversOf(entry: string): [variable: string, usual: string][] {
  const overlaps = (usual: string): boolean =>
    `${entry}/`.startsWith(`${usual}/`) || usual.startsWith(`${entry}/`);
  const found = movers.get(entry) ?? Object.entries(MOVED_BY).filter(([, usual]) => overlaps(usual));
  movers.set(entry, found);
  return found;
}
