import { relative, resolve } from "node:path";
import { isInside, isInsideAny } from "../common/paths.ts";
import type { Places, PolicyContext } from "./context.ts";
import { realEntries, tryRealPath } from "./disk.ts";
import type { Access, Finding, PathTarget } from "./finding.ts";
import { grantFor } from "./grants.ts";
import { isInsideAnyCase } from "./path-matching.ts";
import { holdsProtected, isProtected, PROTECTED_PATHS } from "./protected.ts";
import { isSensitive } from "./sensitive.ts";

type Use = "read" | "write" | "any" | "attach";

/** What is known of a path before its row is. */
export interface ResolvedPath {
  readonly subject: string;
  readonly target: PathTarget;
}

/** `path` goes to the disk as it is, because `link/..` is not the folder that holds the link. */
export function resolveTarget(
  path: string,
  access: Access,
  context: PolicyContext,
): ResolvedPath | undefined {
  const real = tryRealPath(path, context);
  if (real === undefined) return undefined;
  return { subject: shortName(real, context), target: { kind: "path", access, named: resolve(path), real } };
}

export function sensitiveFindings({ subject, target }: ResolvedPath, places: Places): Finding[] {
  const { named, real } = target;
  if (isSensitive(real, places)) return [{ row: "sensitive", subject, target }];
  return named !== real && isSensitive(named, places)
    ? [{ row: "sensitive", subject: shortName(named, places), target }]
    : [];
}

export function protectedFindings(resolved: ResolvedPath, context: PolicyContext): Finding[] {
  const { named, real } = resolved.target;
  // `.git/hooks` and skill folders are often links to an ordinary folder of the project.
  const linked = (root: string): boolean =>
    realEntries(root, PROTECTED_PATHS, context).some((entry) => isInsideAnyCase(entry, real));
  const guarded = isProtected(real, context) || isProtected(named, context) || context.roots.some(linked);
  return guarded ? [protectedFinding(resolved)] : [];
}

/** For a built-in or bridged tool, or an attachment. */
export function pathFindings(path: string, use: Use, context: PolicyContext): Finding[] {
  const resolved = resolveTarget(path, use === "attach" ? "read" : use, context);
  if (!resolved) return [{ row: "outside", subject: path, why: "unreachable" }];
  return [...sensitiveFindings(resolved, context), ...placeFindings(resolved, use, context)];
}

/** For an MCP server, which the user may have set up to work outside the workspace. */
export function serverPathFindings(path: string, access: "read" | "any", context: PolicyContext): Finding[] {
  const resolved = resolveTarget(path, access, context);
  if (!resolved) return [];
  return [
    ...sensitiveFindings(resolved, context),
    ...(access === "any" ? protectedFindings(resolved, context) : []),
    { ...resolved, row: "read", rulesOnly: true },
  ];
}

function placeFindings(resolved: ResolvedPath, use: Use, context: PolicyContext): Finding[] {
  const { real, access } = resolved.target;
  const inside = isInsideAny([...context.roots, ...(access === "read" ? context.readableFolders : [])], real);
  if (use === "attach")
    return [
      inside
        ? { ...resolved, row: "read", rulesOnly: true }
        : { ...resolved, row: "attach", grant: grantFor("attach", real) },
    ];
  if (!inside) return [{ ...resolved, row: "outside" }];
  if (use === "read") return [{ ...resolved, row: "read", grant: grantFor("read") }];
  const guarded =
    use === "write" && holdsProtected(real, context)
      ? [protectedFinding(resolved)]
      : protectedFindings(resolved, context);
  return [...guarded, { ...resolved, row: "write", grant: grantFor("write") }];
}

function protectedFinding(resolved: ResolvedPath): Finding {
  return { ...resolved, row: "protected", grant: grantFor("protected", resolved.target.real) };
}

export function shortName(path: string, { roots }: Places): string {
  const [root] = roots;
  return root !== undefined && roots.length === 1 && isInside(root, path)
    ? relative(root, path) || "."
    : path;
}
