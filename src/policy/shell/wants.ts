import { resembles } from "../command-pattern.ts";
import { installs } from "./installs.ts";
import { alternatives } from "./programs/dangers.ts";
import type { Part } from "./scope.ts";

/** They use the user's logins or the machine's services. */
const ON_THE_HOST = [
  "git fetch|pull|clone|ls-remote",
  "git submodule update",
  "gh|glab|docker|docker-compose|podman|kubectl|helm|aws|gcloud|az",
].flatMap(alternatives);

/** They are no installs, but need a registry. */
const FETCHERS = ["npx|bunx|pnpx create-*", "npm|pnpm|yarn create|dlx|view|outdated|audit"].flatMap(
  alternatives,
);

/** On the way they write to git's config, and fail half done where that is read-only. */
const CONFIGURERS = [
  "git branch -m|-M|--move|-c|--copy|-u|--set-upstream-to|--unset-upstream|--track",
  "git checkout|switch -t|--track",
  "git submodule add|init|deinit|sync",
  "git submodule update --init",
  "git remote set-branches",
  "git sparse-checkout init|set",
].flatMap(alternatives);

export function wantsGitConfig({ words }: Part): boolean {
  return CONFIGURERS.some((pattern) => resembles(pattern, words));
}

/** Its danger is that it talks to another machine, so whatever allows it allows the network. */
export function isRemote({ why }: Part): boolean {
  return why === "remote" || why === "publishing" || why === "downloadRun";
}

export function wantsHost(part: Part): boolean {
  if (part.why === "privilege" || part.why === "system") return true;
  if (isRemote(part)) return !part.downloads;
  return part.class !== "read-only" && ON_THE_HOST.some((pattern) => resembles(pattern, part.words));
}

export function wantsNetwork(part: Part): boolean {
  return wantsHost(part) || installs(part) || FETCHERS.some((pattern) => resembles(pattern, part.words));
}
