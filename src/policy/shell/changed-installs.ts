import type { PolicyContext } from "../context.ts";
import { tryRealPath } from "../disk.ts";
import type { Run } from "../effect.ts";
import type { Finding } from "../finding.ts";
import { grantFor } from "../grants.ts";
import { shortName } from "../path-findings.ts";
import { clearanceTexts, inlineCode, listed } from "../strings.ts";
import { installsIn } from "./installs.ts";
import { absolutePath } from "./paths.ts";
import type { Part } from "./scope.ts";

interface ChangedInstall {
  readonly finding: Finding;
  /** Names the files, whichever finding decides. */
  readonly sentence: string;
}

/** An install has the network for the user's own scripts and addresses. For the agent's, it needs permission. */
export async function changedInstall(
  run: Run,
  parts: readonly Part[],
  context: PolicyContext,
): Promise<ChangedInstall | undefined> {
  const installs = installsIn(parts);
  if (installs.length === 0 || run.leaveSandbox || !(await context.sandboxed())) return undefined;
  const redirected = parts
    .filter(({ kind }) => kind === "redirection")
    .flatMap(({ paths = [], cwd }) =>
      paths
        .filter(({ access }) => access === "write")
        .flatMap(({ word }) => tryRealPath(absolutePath(word, cwd, context), context) ?? []),
    );
  const changes = await context.installChanges(installs, redirected);
  if (changes.length === 0) return undefined;
  const names = listed(
    changes.map(({ path }) => inlineCode(shortName(path, context))),
    ", ",
  );
  const grant = changes.every(({ digest }) => digest)
    ? grantFor("changedInstall", names, changes.map(({ digest }) => digest).join())
    : undefined;
  return {
    finding: { row: "network", subject: run.command, grant },
    sentence: clearanceTexts.changedInstall(names),
  };
}
