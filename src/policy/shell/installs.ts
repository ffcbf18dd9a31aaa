import { isOption, prefixMatcher } from "../command-pattern.ts";
import type { Install } from "../effect.ts";
import type { Part } from "./scope.ts";
import { isKnown, plainText } from "./word.ts";

const isInstall = prefixMatcher([
  "npm install|i|ci|add|update|uninstall|dedupe",
  "pnpm|bun install|i|add|update|remove",
  "yarn install|add|up|upgrade|remove",
  "deno install|add",
  "pip install|download",
  "python -m pip install|download",
  "uv sync|add|lock|remove",
  "uv pip install|sync|compile",
  "poetry|pdm|pipenv install|add|lock|sync|update",
  "cargo fetch|add|update|vendor|generate-lockfile",
  "go get",
  "go mod download|tidy|vendor",
  "bundle install|add|update",
  "composer install|require|update",
  "dotnet restore",
  "dotnet add package",
  "mvn dependency:resolve|dependency:go-offline",
  "mix deps.get",
  "dart|flutter pub get|add",
  "swift package resolve",
  "pod install",
]);

const preparesInstall = prefixMatcher([
  "cd|mkdir|rm",
  "python -m venv",
  "venv",
  "uv venv",
  "source|. *venv/bin/activate|env/bin/activate",
]);

const LEADING_OPTION =
  /^(-q|-s|-r|--quiet|--silent|--(prefix|dir|cwd|filter|workspace|directory|project)=.*)$/;
const LEADING_VALUED_OPTION = /^(-C|-F|--(prefix|dir|cwd|filter|workspace|directory|project))$/;
/** An address, a registry or a program of the model's choosing would give it the network for anything. */
const OWN_SOURCE =
  /:\/\/|^git@|^-[a-z]?[if]$|^--?(.*[-.:])?(reg(istry)?|index(-url)?|find-links|source|proxy|git|(user|global)?config|script-shell|node-options)(=|$)/;

export function installsDependencies(part: Part): boolean {
  const words = essentialWords(part);
  const listed = words.join(" ") === "yarn" || isInstall(words);
  // Maven takes any number of goals.
  const doesMore = words[0] === "mvn" && !words.slice(2).every(isOption);
  const isPlain = part.words.every((word) => isKnown(word) && !OWN_SOURCE.test(plainText(word)));
  return listed && !doesMore && isPlain && part.class === "normal";
}

/** A `cd` may fail or be skipped, so each counts in every folder that the line is in. */
export function installsIn(parts: readonly Part[]): Install[] {
  const folders = [...new Set(parts.map(({ cwd }) => cwd))];
  return parts.filter(installsDependencies).flatMap((part) => {
    const [program = ""] = essentialWords(part);
    const args = part.words.slice(1).map((word) => plainText(word));
    return folders.map((cwd) => ({ program, args, cwd }));
  });
}

/** It may share the network with an install, since it does nothing with it. */
export function mayShareNetwork(part: Part): boolean {
  // Bash opens a connection for a redirection to /dev/tcp.
  if (part.kind === "redirection")
    return part.words.every((word) => isKnown(word) && !/\/dev\/(tcp|udp)/.test(plainText(word)));
  // Nobody can tell what an install finds in an unknown folder.
  if (part.folder !== undefined && plainText(part.folder) !== part.folder) return false;
  return (part.class === "read-only" && !part.repository) || preparesInstall(essentialWords(part));
}

/** Without the options before the subcommand, and with a virtual environment's Python as any other. */
function essentialWords({ kind, words: [program = "", ...args] }: Part): string[] {
  if (kind !== "program") return [];
  let start = 0;
  while (LEADING_OPTION.test(args[start] ?? "") || LEADING_VALUED_OPTION.test(args[start] ?? ""))
    start += LEADING_OPTION.test(args[start] ?? "") ? 1 : 2;
  const rest =
    program === "yarn" && args.every((arg) => /^--(frozen-lockfile|immutable)$/.test(arg))
      ? []
      : args.slice(start);
  return [program.replace(/^(?:.*venv\/bin\/)?(pip|python)[\d.]*$/, "$1"), ...rest];
}
