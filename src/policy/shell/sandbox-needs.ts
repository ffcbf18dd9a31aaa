import { isOption, looseMatcher } from "../command-pattern.ts";
import { installsDependencies, mayShareNetwork } from "./installs.ts";
import type { Part } from "./scope.ts";
import { isKnown } from "./word.ts";

/** They use the user's logins or the machine's services. */
const usesHost = looseMatcher([
  "git fetch|pull|clone|ls-remote",
  "git submodule update --init|--remote",
  "gh|glab|docker|docker-compose|podman|kubectl|helm|aws|gcloud|az",
]);

/** They move or remove protected paths, and fail half done in the sandbox. */
const movesCheckout = looseMatcher(["git worktree remove|move|prune"]);

/** They are no installs, but need a registry. */
const fetches = looseMatcher([
  "npx|bunx|pnpx create-*",
  "npm|pnpm|yarn create|dlx|view|outdated|audit",
  "mvn dependency:resolve|dependency:go-offline",
]);

/** The uses of those programs that need nothing. */
const isSelfContained = looseMatcher([
  "* --help|--version",
  "helm lint|template|create|package|version",
  "kubectl kustomize",
  "kubectl version --client",
  "docker|podman compose config",
  "docker-compose config",
]);

/** On the way they write to git's config, and fail half done where that is read-only. */
export const writesGitConfig = looseMatcher([
  "git branch -m|-M|--move|-c|--copy|-u|--set-upstream-to|--unset-upstream|--track",
  "git checkout|switch -t|--track",
  "git submodule add|init|deinit|sync",
  "git submodule update --init",
  "git remote set-branches",
  "git sparse-checkout init|set",
]);

/** What a part fails without in the sandbox. `host` is the user's logins or the machine's services. */
export function needOf(part: Part): "host" | "network" | undefined {
  const { why, words } = part;
  if ((why === "privilege" && words[0] !== "chmod") || why === "system") return "host";
  if (isRemote(part)) return part.downloads ? "network" : "host";
  if (installsDependencies(part)) return "network";
  if (part.class === "read-only" || isSelfContained(words)) return undefined;
  if (movesCheckout(words)) return "host";
  if (fetches(words)) return "network";
  if (!usesHost(words)) return undefined;
  return words[0] === "git" ? gitNeed(words) : "host";
}

/** The line only installs or talks to another machine, so allowing it allows it the network. */
export function isOnline(parts: readonly Part[]): boolean {
  const isCleared = (part: Part): boolean => isRemote(part) || installsDependencies(part);
  return parts.some(isCleared) && parts.every((part) => isCleared(part) || mayShareNetwork(part));
}

/** Its danger is that it talks to another machine. */
function isRemote({ why }: Part): boolean {
  return why === "remote" || why === "publishing" || why === "downloadRun";
}

/** A web address is most often a stranger's public repository, which is better off in the sandbox. */
function gitNeed([, subcommand, ...args]: readonly string[]): "host" | "network" | undefined {
  if (args.some((arg) => /^(https?|git):\/\//.test(arg))) return "network";
  const [source = "origin"] = args.filter((arg) => !isOption(arg));
  const isLocal =
    subcommand === "clone"
      ? args.every((arg) => isKnown(arg) && !/^(?!file:)[^/]+:/.test(arg))
      : /^([./]|file:)/.test(source);
  return isLocal ? undefined : "host";
}
