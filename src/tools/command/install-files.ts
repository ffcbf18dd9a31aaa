import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { homePaths } from "../../common/home-paths.ts";
import { foldersAbove, isInsideAny } from "../../common/paths.ts";
import type { Install } from "../../policy/effect.ts";
import { statsAt } from "../../storage/stats.ts";
import { attempt, resolved } from "../sandbox/files.ts";
import {
  codeDirectives,
  hooksIn,
  hostsIn,
  manifestDirectives,
  settingsIn,
  wordsOf,
} from "./install-directives.ts";
import { filesRunBy, foldersEnteredBy, pathsNamedBy } from "./install-references.ts";

/** By real path, what finds the directives in any version of a file. A file that is absent has the text "". */
type InstallFiles = Map<string, (text: string) => string[]>;

/** Where commands can write. */
export interface InstallPlaces {
  readonly roots: readonly string[];
  readonly tempFolder?: string;
}

/** What each family of installers reads in a project's folder. `code` is run, or is all settings. */
const FAMILIES = [
  {
    programs: "npm pnpm yarn bun deno",
    manifests: "package.json pnpm-workspace.yaml deno.json deno.jsonc",
    locks: "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock deno.lock",
    code: ".npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .pnpmfile.mjs bunfig.toml binding.gyp",
  },
  {
    programs: "pip python uv poetry pdm pipenv",
    manifests: "pyproject.toml setup.cfg Pipfile",
    locks: "uv.lock poetry.lock pdm.lock Pipfile.lock",
    code: "setup.py build.py hatch_build.py pdm_build.py uv.toml poetry.toml pdm.toml",
  },
  {
    programs: "cargo",
    manifests: "Cargo.toml",
    locks: "Cargo.lock",
    code: ".cargo/config.toml .cargo/config",
  },
  { programs: "bundle pod", locks: "Gemfile.lock Podfile.lock", code: "Gemfile .bundle/config Podfile" },
  { programs: "composer", manifests: "composer.json", locks: "composer.lock" },
  { programs: "mvn", manifests: "pom.xml", code: ".mvn/extensions.xml .mvn/maven.config .mvn/jvm.config" },
  { programs: "dotnet", code: "nuget.config NuGet.Config Directory.Build.props Directory.Build.targets" },
  { programs: "dart flutter", manifests: "pubspec.yaml pubspec_overrides.yaml", locks: "pubspec.lock" },
  { programs: "mix swift", code: "mix.exs config/config.exs Package.swift" },
];

/** Where the user names a mirror, from home. */
const USERS_SETTINGS = [
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".config/pnpm/rc", ".cargo/config.toml"],
  ...[".config/uv/uv.toml", ".config/pip/pip.conf", ".config/composer/config.json"],
];
/** Lock files name these for packages from public registries too. */
const CODE_HOSTS = ["github.com", "api.github.com", "codeload.github.com"];

const ARCHIVE = /\.(tgz|tar|gz|zip|whl)$/;

/** Starts at the files that the installers read, and follows the packages, scripts and imports that they name. */
export function installFiles(installs: readonly Install[], places: InstallPlaces): InstallFiles {
  const all = installs.map((install) => filesOf(install, places));
  const paths = all.flatMap((files) => [...files.keys()]);
  return new Map(
    paths.map((path) => [path, (text) => all.flatMap((files) => files.get(path)?.(text) ?? [])]),
  );
}

/** Returns what lists the files that have gained a directive since. */
export function watchInstallFiles(installs: readonly Install[], places: InstallPlaces): () => string[] {
  const read = (): [path: string, directives: string[]][] =>
    [...installFiles(installs, places)].map(([path, directivesOf]) => [path, directivesOf(textAt(path))]);
  const before = new Map(read().map(([path, directives]) => [path, new Set(directives)]));
  const isNew = (path: string, directive: string): boolean =>
    before.has(path) ? !before.get(path)?.has(directive) : textAt(path) !== "";
  return () => read().flatMap(([path, now]) => (now.some((each) => isNew(path, each)) ? path : []));
}

export function textAt(path: string): string {
  return (statsAt(path)?.isFile() && attempt(() => readFileSync(path, "utf8"))) || "";
}

function filesOf({ program, args, cwd }: Install, { roots, tempFolder }: InstallPlaces): InstallFiles {
  const family = FAMILIES.find(({ programs }) => programs.split(" ").includes(program));
  const writable = [...roots, ...(tempFolder ? [tempFolder] : [])];
  const files: InstallFiles = new Map();
  const called: string[] = [];
  // An install writes the hosts that it was told to use into its lock file.
  const toldHosts = new Set([...CODE_HOSTS, ...usersHosts()]);

  /** In the sandbox, the temp folder is also `/tmp`. */
  function located(path: string): string {
    const real = resolved(path);
    return tempFolder && !isInsideAny(writable, real)
      ? resolved(path.replace(/^\/tmp(?=\/|$)/, () => tempFolder))
      : real;
  }

  /** Returns the file's text, unless it is already there or no command can have changed it. */
  function add(path: string, directivesOf: (text: string) => string[]): string {
    const real = located(path);
    if (files.has(real) || !isInsideAny(writable, real)) return "";
    files.set(real, directivesOf);
    return textAt(real);
  }

  function addPackage(folder: string): void {
    const paths = (names = ""): string[] =>
      names.split(" ").flatMap((name) => (name ? join(folder, name) : []));
    for (const path of paths(family?.manifests)) addManifest(path);
    for (const path of paths(family?.code)) addCode(path, [folder]);
    for (const path of paths(family?.locks))
      add(path, (text) =>
        settingsIn(text)
          .flatMap(hostsIn)
          .filter((host) => !toldHosts.has(host)),
      );
  }

  function addManifest(path: string): void {
    const folder = dirname(path);
    const text = add(path, (version) => manifestDirectives(version, called));
    const settings = settingsIn(text);
    for (const host of settings.flatMap(hostsIn)) toldHosts.add(host);
    for (const [, script] of hooksIn(text, called)) {
      called.push(...wordsOf(script));
      const folders = foldersEnteredBy(script).map((name) => resolve(folder, name));
      for (const file of filesRunBy(script, "shell", [folder, ...folders]))
        addCode(file, [folder, ...folders]);
      folders.forEach(addPackage);
    }
    for (const line of settings) addNamed(line, folder);
  }

  /** Workspaces, local packages and `-r more.txt`. */
  function addNamed(line: string, folder: string): void {
    for (const path of pathsNamedBy(line, folder)) {
      const stats = statsAt(located(path));
      if (stats?.isDirectory()) addPackage(path);
      else if (ARCHIVE.test(path)) add(path, codeDirectives);
      else if (stats && line.startsWith("-")) addManifest(path);
    }
  }

  /** `folders` are where the process that runs it may be. */
  function addCode(path: string, folders: readonly string[]): void {
    const text = add(path, codeDirectives);
    for (const host of hostsIn(text)) toldHosts.add(host);
    if (text === "" || located(path).includes("/node_modules/")) return;
    const isShell = /(\.sh|Makefile)$/.test(path) || /^#!.*sh\b/.test(text);
    for (const file of filesRunBy(text, isShell ? "shell" : "code", [dirname(path), ...folders]))
      addCode(file, folders);
  }

  // pip reads only what its arguments name.
  if (!/^(pip|python)$/.test(program)) for (const folder of [cwd, ...foldersAbove(cwd)]) addPackage(folder);
  if (program === "python") for (const name of ["pip.py", "pip/__main__.py"]) addCode(join(cwd, name), [cwd]);
  for (const arg of args) addNamed(`- ${arg.replace(/^-[a-z](?=.)/, "")}`, cwd);
  return files;
}

function usersHosts(): string[] {
  const paths = [...homePaths(USERS_SETTINGS, homedir(), process.env), "/etc/uv/uv.toml"];
  const settings = paths.map((path) => textAt(resolved(path)));
  const variables = Object.entries(process.env).filter(([name]) => /registry|index|hosted_url/i.test(name));
  return hostsIn([...settings, ...variables.map(([, value]) => value)].join("\n"));
}
