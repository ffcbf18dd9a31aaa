import { relative, resolve } from "node:path";
import { isInside, isInsideAny } from "../common/paths.ts";
import type { Places, PolicyContext } from "./context.ts";
import { realEntries, realPathOf } from "./disk.ts";
import type { Access, Finding, PathTarget } from "./finding.ts";
import { grantFor } from "./grants.ts";
import { isInsideAnyCase } from "./path-matching.ts";
import { holdsProtected, isProtected, PROTECTED_PATHS } from "./protected.ts";
import { isSensitive } from "./sensitive.ts";

type Use = "read" | "write" | "any" | "attach";

/** What is known of a path before its row is. */
export interface Located {
  readonly subject: string;
  readonly target: PathTarget;
}

/** `path` goes to the disk as it is, because `link/..` is not the folder that holds the link. */
export function locate(path: string, access: Access, context: PolicyContext): Located | undefined {
  const real = realPathOf(path, context);
  if (real === undefined) return undefined;
  return { subject: shortName(real, context), target: { kind: "path", access, named: resolve(path), real } };
}

export function sensitiveFindings({ subject, target }: Located, places: Places): Finding[] {
  const { named, real } = target;
  if (isSensitive(real, places)) return [{ row: "sensitive", subject, target }];
  return named !== real && isSensitive(named, places)
    ? [{ row: "sensitive", subject: shortName(named, places), target }]
    : [];
}

export function protectedFindings(located: Located, context: PolicyContext): Finding[] {
  const { named, real } = located.target;
  // `.git/hooks` and skill folders are often links to an ordinary folder of the project.
  const linked = (root: string): boolean =>
    realEntries(root, PROTECTED_PATHS, context).some((entry) => isInsideAnyCase(entry, real));
  const guarded = isProtected(real, context) || isProtected(named, context) || context.roots.some(linked);
  return guarded ? [protectedFinding(located)] : [];
}

/** For a built-in or bridged tool, or an attachment. */
export function pathFindings(path: string, use: Use, context: PolicyContext): Finding[] {
  const located = locate(path, use === "attach" ? "read" : use, context);
  if (!located) return [{ row: "outside", subject: path, why: "unreachable" }];
  return [...sensitiveFindings(located, context), ...placeFindings(located, use, context)];
}

function placeFindings(located: Located, use: Use, context: PolicyContext): Finding[] {
  const { real, access } = located.target;
  const inside = isInsideAny([...context.roots, ...(access === "read" ? context.readableFolders : [])], real);
  if (use === "attach")
    return [
      inside
        ? { ...located, row: "read", settled: true }
        : { ...located, row: "attach", grant: grantFor("attach", real) },
    ];
  if (!inside) return [{ ...located, row: "outside" }];
  if (use === "read") return [{ ...located, row: "read", grant: grantFor("read") }];
  const guarded =
    use === "write" && holdsProtected(real, context)
      ? [protectedFinding(located)]
      : protectedFindings(located, context);
  return [...guarded, { ...located, row: "write", grant: grantFor("write") }];
}

function protectedFinding(located: Located): Finding {
  return { ...located, row: "protected", grant: grantFor("protected", located.target.real) };
}

export function shortName(path: string, { roots }: Places): string {
  const [root] = roots;
  return root !== undefined && roots.length === 1 && isInside(root, path)
    ? relative(root, path) || "."
    : path;
}
