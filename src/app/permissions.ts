import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import type { Gate } from "../agent/gate.ts";
import type { Preset } from "../common/modes.ts";
import { isInside } from "../common/paths.ts";
import type { Settings } from "../config/settings.ts";
import type { PolicyContext } from "../policy/context.ts";
import { ownChatsFolder } from "../storage/chat-folders.ts";
import { realPath } from "../storage/real-path.ts";
import { remembered } from "../storage/workspace-record.ts";
import { shellName } from "../tools/command/shell.ts";
import { secretPlaces } from "../tools/secret-places.ts";
import type { Workspace } from "../tools/workspace.ts";
import type { Host } from "./host.ts";

type ChatPlaces = Pick<Workspace, "chatPath" | "parentPath" | "assetsFolder" | "tempFolder" | "skillPaths">;

/** The policy as it stands for this host, and for one chat if given. */
export function policyFor(host: Host, settings: Settings, preset?: Preset, chat?: ChatPlaces): PolicyContext {
  const approvals = remembered(host.roots(), "approvals");
  return {
    preset: preset ?? settings.preset,
    rules: settings.rules,
    roots: host.roots().map(realPath),
    ...secretPlaces(host.roots()),
    tempFolders: [...systemTempFolders().map(realPath), ...(chat ? [chat.tempFolder] : [])],
    readableFolders: chat ? readableFolders(chat) : [],
    chatPath: chat?.chatPath,
    parentPath: chat?.parentPath,
    skillPaths: chat?.skillPaths,
    platform: process.platform,
    trusted: host.trusted(),
    // An approval that is revoked in mid-run counts at once.
    get grants(): ReadonlySet<string> {
      return new Set(Object.keys(approvals.all()));
    },
    sandboxed: async () => (await import("../tools/sandbox/backend.ts")).sandboxAvailable(host.roots()),
    hasGitHooks: async (folder) =>
      (await import("../tools/sandbox/git.ts")).hasGitHooks(folder, host.roots()),
    gitRewrites: async (words, folder) =>
      (await import("../tools/sandbox/git-rewrites.ts")).gitRewrites(words, folder, host.roots()),
    installChanges: async (installs, redirected) =>
      (await import("./review/install-changes.ts")).installChanges(installs, redirected, {
        roots: host.roots().map(realPath),
        tempFolder: chat?.tempFolder,
      }),
    usesBash: () => shellName() === "bash",
    realPath,
    listFolder: (path) => readdirSync(path),
  };
}

export function gateFor(host: Host, policy: PolicyContext): Gate {
  const { person } = host;
  return {
    policy,
    approve:
      person && ((request, signal) => person.approve({ ...request, chatPath: policy.chatPath }, signal)),
    remember: ({ id, label }) => remembered(host.roots(), "approvals").add(id, label),
  };
}

/** One of the product's own chats has a folder to itself, where pasted images land. */
function readableFolders({ chatPath, assetsFolder, tempFolder, skillPaths = [] }: ChatPlaces): string[] {
  const isOwn = isInside(realPath(ownChatsFolder()), chatPath);
  return [assetsFolder, tempFolder, ...skillPaths, ...(isOwn ? [dirname(chatPath)] : [])];
}

/** On macOS the system's own is not `/tmp`, which commands use all the same. */
function systemTempFolders(): string[] {
  return process.platform === "win32" ? [tmpdir()] : [tmpdir(), "/tmp"];
}
