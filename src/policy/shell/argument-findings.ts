import { dirname, isAbsolute } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import { exists } from "../disk.ts";
import type { Opening } from "../effect.ts";
import { type Finding, mayWrite } from "../finding.ts";
import { grantFor } from "../grants.ts";
import { protectedFindings, type ResolvedPath, resolveTarget, sensitiveFindings } from "../path-findings.ts";
import { absolutePath, globMatches, pathsWithin } from "./paths.ts";
import type { PathUse } from "./programs/behaviour.ts";
import { isGlob, plainText } from "./word.ts";

const DEVICE = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/\d+)$/;
const LONGEST_PATH = 4096;

/** The policy's context where one part of a line runs. */
export interface PartContext extends PolicyContext {
  readonly cwd: string;
  /** The line will run in the sandbox. */
  readonly confined: boolean;
}

/** The findings for one argument that names a file, or may. */
export function argumentFindings(use: PathUse, context: PartContext): Finding[] {
  if (use.word.length > LONGEST_PATH) return [];
  const words = use.guessed ? pathsWithin(use.word, context.cwd, context) : [use.word];
  return words
    .filter((word) => word !== "" && !DEVICE.test(word))
    .flatMap((word) => wordFindings({ ...use, word }, context));
}

function wordFindings(use: PathUse, context: PartContext): Finding[] {
  const path = absolutePath(use.word, context.cwd, context);
  // `.env*` names its file as plainly as `.env` does.
  const named = resolveTarget(isGlob(use.word) ? path.replace(/(?<=\w)\*$/, "") : path, use.access, context);
  if (!named) return [{ row: "normal", subject: plainText(use.word) }];
  const findings = resolvedFindings(named, use, context);
  if (!isGlob(use.word)) return findings;
  // The sandbox hides the sensitive files that a glob matches, and a listing shows only their names.
  const harmless = (context.confined && use.access !== "write") || use.access === "list";
  const matched = globMatches(path, context).flatMap((match) => {
    const resolved = resolveTarget(match, use.access, context);
    if (!resolved) return [];
    return harmless ? [ordinaryFinding(resolved)] : resolvedFindings(resolved, use, context);
  });
  return [...findings, ...matched];
}

function resolvedFindings(resolved: ResolvedPath, use: PathUse, context: PartContext): Finding[] {
  const { real } = resolved.target;
  const isInWorkspace =
    isInsideAny(context.roots, real) ||
    (use.access !== "write" && isInsideAny(context.readableFolders, real));
  const isTemporary = !isInWorkspace && usesTempFolder(use.word, real, context);
  // The sandbox keeps protected paths read-only, so in it only a certain write is worth a question.
  const checksProtected = use.access === "write" || (use.access === "any" && !context.confined);
  const withOpening = (kind: Opening["kind"], findings: readonly Finding[]): Finding[] =>
    findings.map((finding) => ({ ...finding, opening: { kind, path: real } }));
  const own =
    isInWorkspace || isTemporary ? ordinaryFinding(resolved) : outsideFinding(resolved, use, context);
  return [
    ...withOpening("sensitive", sensitiveFindings(resolved, context)),
    ...withOpening("protected", checksProtected ? protectedFindings(resolved, context) : []),
    ...(isTemporary && mayWrite(use.access) ? withOpening("temp", [own]) : [own]),
  ];
}

/** A sandbox can open only what exists, so a new file takes the nearest folder that does. */
function outsideFinding(
  resolved: ResolvedPath,
  { access, unlinks }: PathUse,
  context: PolicyContext,
): Finding {
  const reads = !mayWrite(access);
  let path = unlinks ? dirname(resolved.target.real) : resolved.target.real;
  while (!reads && dirname(path) !== path && !exists(path, context)) path = dirname(path);
  return {
    ...resolved,
    row: "dangerous",
    why: "outside",
    grant: grantFor(reads ? "readOutside" : "useOutside", path),
    opening: { kind: reads ? "read" : "write", path },
  };
}

/** It decides nothing by itself, but lets the user's rules see the path. */
function ordinaryFinding(resolved: ResolvedPath): Finding {
  return { ...resolved, row: "read-only", rulesOnly: true };
}

/** A workspace or home may itself lie in a temp folder: leaving the one or entering the other does not count. */
function usesTempFolder(word: string, real: string, { cwd, roots, home, tempFolders }: PartContext): boolean {
  if (!isAbsolute(word) && isInsideAny(roots, cwd)) return false;
  return tempFolders.some((temp) => isInside(temp, real) && (isInside(home, temp) || !isInside(home, real)));
}
