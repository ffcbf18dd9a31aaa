import { isInsideAny } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import { withDiskBudget } from "../disk.ts";
import type { Run } from "../effect.ts";
import type { Finding, Why } from "../finding.ts";
import { isProtected } from "../protected.ts";
import { argumentFindings } from "./argument-findings.ts";
import { absolutePath } from "./paths.ts";
import { readGitOptions } from "./programs/git.ts";
import type { Part } from "./scope.ts";
import { plainText } from "./word.ts";

/**
 * Git goes on past a file that it cannot write, so a checkout or a stash in the sandbox would be left half done,
 * and the next commit would undo the other half. What it would write there is judged as if the line named it.
 */
export async function gitFindings(
  run: Run,
  parts: readonly Part[],
  policy: PolicyContext,
): Promise<Finding[]> {
  const context = { ...withDiskBudget(policy), cwd: run.cwd, confined: true };
  const writing = (word: string, why: Why): Finding[] =>
    argumentFindings({ word, access: "write" }, context)
      .filter(({ row }) => row === "protected" || row === "dangerous")
      // What the same line writes there next time is up to the commits, which the model can make.
      .map((finding) => ({
        ...finding,
        why,
        grant: finding.row === "protected" ? undefined : finding.grant,
      }));
  const findings: Finding[] = [];
  for (const { repository, class: row, words, cwd } of parts) {
    if (repository === undefined || row === "read-only") continue;
    const { operands } = readGitOptions(words.slice(1).map((word) => plainText(word)));
    const rewrites = await context.gitRewrites?.(operands, absolutePath(repository, cwd, context));
    if (!rewrites) continue;
    const { paths } = rewrites;
    const inRoots = paths.filter((path) => isInsideAny(context.roots, path));
    findings.push(
      ...inRoots
        .filter((path) => isProtected(path, context))
        .flatMap((path) => writing(path, path.endsWith("/.git/config") ? "gitTracking" : "gitProtected")),
      ...(inRoots.length < paths.length ? writing(rewrites.checkout, "gitOutside") : []),
    );
  }
  return findings;
}
