import { isOption, prefixMatcher } from "../command-pattern.ts";
import type { PolicyContext } from "../context.ts";
import { repositoryKind } from "../disk.ts";
import type { Grant, Run } from "../effect.ts";
import type { Finding } from "../finding.ts";
import { grantFor } from "../grants.ts";
import { cellOf } from "../table.ts";
import { absolutePath } from "./paths.ts";
import type { Part } from "./scope.ts";
import { isKnown, plainText } from "./word.ts";

/** Git's hooks aside, these run nothing that the project holds. */
const runsOnlyItself = prefixMatcher([
  "git fetch|pull|push|clone|ls-remote|add|commit|merge|rebase|checkout|switch|branch|tag|stash|remote|config",
  "gh|glab",
  "docker|podman ps|images|logs|inspect|info|version",
  "kubectl get|describe|logs",
]);

/** What "always" would allow, if it may be offered for this part. */
export function grantForPart(
  { class: row, why, words, cwd, kind }: Part,
  { preset }: PolicyContext,
): Grant | undefined {
  if (row === "read-only" || (row === "normal" && preset !== "ask")) return grantFor(row);
  if (row === "unresolved" || why === "downloadRun" || !words.every(isKnown)) return undefined;
  const shown = words.map((word) => (/[\s"]/.test(word) ? JSON.stringify(plainText(word)) : plainText(word)));
  if (row === "dangerous" || kind !== "program") return grantFor("exact", shown.join(" "), cwd);
  return grantFor("program", shown.slice(0, isOption(words[1] ?? "") ? undefined : 2).join(" "));
}

/** The sandbox opens a protected path for the whole line, so approving the path alone would open it to any program. */
export function withGrantForLine(finding: Finding, { command, cwd }: Run): Finding {
  if (finding.row !== "protected") return finding;
  return { ...finding, grant: grantFor("protectedFor", command, `${cwd}\n${finding.subject}`) };
}

/**
 * A model can change what `npm test` does without changing the line. So "always" lets a line out of the sandbox, or
 * at a protected path, only while its text says all that it runs.
 */
export async function withoutUnsafeGrants(
  findings: readonly Finding[],
  parts: readonly Part[],
  context: PolicyContext,
): Promise<readonly Finding[]> {
  const escapes = ({ row }: Finding): boolean =>
    (row === "leave-sandbox" || row === "protected") && cellOf(row, context.preset) === "ask";
  if (!findings.some(escapes) || (parts.every(runsOnlyWhatItSays) && !(await mayRunHooks(parts, context))))
    return findings;
  return findings.map((finding) => (escapes(finding) ? { ...finding, grant: undefined } : finding));
}

function runsOnlyWhatItSays(part: Part): boolean {
  const listed = part.kind === "program" && runsOnlyItself(part.words);
  return part.words.every(isKnown) && (listed || (part.class === "read-only" && !part.scans));
}

async function mayRunHooks(parts: readonly Part[], context: PolicyContext): Promise<boolean> {
  const folders = parts
    .filter(({ words: [program = ""] }) => ["git", "gh", "glab"].includes(program))
    .map(({ repository = ".", cwd }) => absolutePath(repository, cwd, context));
  for (const folder of new Set(folders))
    if (repositoryKind(folder, context) === "bare" || (await context.hasGitHooks(folder))) return true;
  return false;
}
