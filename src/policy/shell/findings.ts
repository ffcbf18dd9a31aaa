import { isAbsolute, relative, resolve } from "node:path";
import type { PolicyContext } from "../context.ts";
import { exists, type RepositoryKind, repositoryKind, tryListFolder, withDiskBudget } from "../disk.ts";
import type { Run } from "../effect.ts";
import type { Finding } from "../finding.ts";
import { grantFor } from "../grants.ts";
import { argumentFindings, type PartContext } from "./argument-findings.ts";
import { grantForPart, withGrantForLine } from "./grants.ts";
import { absolutePath } from "./paths.ts";
import type { PathUse } from "./programs/behaviour.ts";
import { isOnline, writesGitConfig } from "./sandbox-needs.ts";
import type { Part } from "./scope.ts";
import { isGlob, isKnown, plainText } from "./word.ts";

/** Programs that change a file by replacing or removing its entry, and so write to its folder. */
const UNLINKS = /^(rm|rmdir|unlink|rimraf|mv|g?sed|git)$/;

/** All that a command line does. `confined` says that a sandbox will hold it. */
export function commandFindings(
  run: Run,
  parts: readonly Part[],
  confined: boolean,
  policy: PolicyContext,
): Finding[] {
  const { command: subject, cwd } = run;
  const context = { ...withDiskBudget(policy), cwd, confined };
  const request = (row: "network" | "leave-sandbox"): Finding => ({
    row,
    subject,
    grant: grantFor(row, subject, cwd),
  });
  const workingFolder = argumentFindings({ word: cwd, access: "list" }, context);
  const own = parts
    .flatMap((part) => partFindings(part, { ...context, cwd: part.cwd }))
    .map((finding) => withGrantForLine(finding, run));
  return [
    ...own,
    ...(own.every(({ rulesOnly }) => rulesOnly) ? [{ row: "read-only", subject } as const] : []),
    ...workingFolder,
    ...(context.isSpent() ? [{ row: "unresolved", subject, why: "tooLarge" } as const] : []),
    ...(run.network && !isOnline(parts) ? [request("network")] : []),
    ...(run.leaveSandbox ? [request("leave-sandbox")] : []),
  ];
}

function partFindings(part: Part, context: PartContext): Finding[] {
  const entered =
    part.folder === undefined ? [] : [{ word: logicalFolder(part.folder, context), access: "list" } as const];
  const unlinks = UNLINKS.test(part.words[0] ?? "");
  const paths = [...(part.paths ?? []), ...entered, ...gitConfigWrites(part, context)].flatMap((use) =>
    argumentFindings({ ...use, unlinks: unlinks && use.access === "write" }, context),
  );
  if (part.kind !== "redirection")
    return [ownFinding(part, context), ...paths, ...workingFolderFindings(part, context)];
  // A redirection belongs to no program, so only a rule for its file can allow it.
  const target = paths.at(-1)?.target;
  const isCertain = part.class === "read-only" && part.words.every((word) => plainText(word) === word);
  if (isCertain && (target === undefined || part.paths?.[0]?.access === "read")) return paths;
  return [
    {
      ...ownFinding({ ...part, class: "normal" }, context),
      target: part.words.every(isKnown) ? target : undefined,
    },
    ...paths,
  ];
}

/** The sandbox keeps git's config read-only, except in a repository that the line itself makes. */
function gitConfigWrites(part: Part, context: PartContext): PathUse[] {
  const blocked =
    context.confined && writesGitConfig(part.words) && repositoryOf(part, context) === "ordinary";
  return blocked ? [{ word: `${part.repository ?? "."}/.git/config`, access: "write" }] : [];
}

/** A build or a commit writes where it runs, which matters when that is outside the workspace. */
function workingFolderFindings(part: Part, context: PartContext): Finding[] {
  if (part.kind !== "program" || part.class === "read-only" || part.folder !== undefined) return [];
  const findings = argumentFindings({ word: part.repository ?? ".", access: "any" }, context);
  return findings.filter(({ why }) => why === "outside");
}

/** `cd` takes `link/..` to be the folder that holds the link. */
function logicalFolder(word: string, { cwd }: PartContext): string {
  if (!word.split("/").includes("..")) return word;
  return isAbsolute(word) ? resolve(word) : relative(cwd, resolve(cwd, word));
}

function ownFinding(part: Part, context: PartContext): Finding {
  const words = part.words.map((word) => plainText(word));
  const isUnconfinedRead = part.class === "read-only" && !context.confined;
  const scans = isUnconfinedRead && scansFiles(part, context);
  const row = scans || (isUnconfinedRead && isUnpredictable(part, context)) ? "normal" : part.class;
  const wrappers = part.wrappers.map((wrapper) => wrapper.map((word) => plainText(word)));
  return {
    row,
    subject: words.join(" "),
    why: scans ? "scans" : part.why,
    target: part.kind === "program" ? { kind: "command", words, wrappers } : undefined,
    searchedFolders: searchedFolders(part, context),
    grant: grantForPart({ ...part, class: row }, context),
  };
}

function searchedFolders({ searches = [] }: Part, context: PartContext): string[] {
  return searches.flatMap((word) => {
    const findings = word === "-" ? [] : argumentFindings({ word, access: "list" }, context);
    const paths = findings.flatMap(({ target }) => (target?.kind === "path" ? target.real : []));
    // What names no file may be a revision, a pattern for git or an option's value, and then narrows nothing.
    const namesNothing = paths.length > 0 && !paths.some((path) => exists(path, context));
    return [...paths.filter((path) => isFolder(path, context)), ...(namesNothing ? context.roots : [])];
  });
}

function scansFiles(part: Part, context: PartContext): boolean {
  const words = (part.paths ?? []).map(({ word }) => word);
  if (part.scans === "folders") return words.some((word) => isFolder(word, context));
  if (part.scans !== "non-repository") return part.scans === "always";
  const mayLeaveRepository = words.some((word) => isAbsolute(word) || word.split("/").includes(".."));
  return mayLeaveRepository || repositoryOf(part, context) === "none";
}

/** It may not do what its text says: a path is unknown, a `cd` may fail, or git reads an unprotected config. */
function isUnpredictable(part: Part, context: PartContext): boolean {
  if (part.paths?.some(({ word }) => !isKnown(word))) return true;
  if (part.folder !== undefined)
    return isGlob(part.folder) || !isFolder(logicalFolder(part.folder, context), context);
  return part.repository !== undefined && repositoryOf(part, context) === "bare";
}

function repositoryOf({ repository = "." }: Part, context: PartContext): RepositoryKind {
  return repositoryKind(absolutePath(repository, context.cwd, context), context);
}

function isFolder(word: string, context: PartContext): boolean {
  return tryListFolder(absolutePath(word, context.cwd, context), context) !== undefined;
}
