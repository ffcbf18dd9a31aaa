import { isInsideAny } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import type { Clearance, Decision, Opening, ProgramRun, Run, Stage } from "../effect.ts";
import { type Finding, mayWrite } from "../finding.ts";
import { judge } from "../judge.ts";
import { shortName } from "../path-findings.ts";
import { deniedReads } from "../rules.ts";
import { clearanceTexts, inlineCode, listed } from "../strings.ts";
import { changedInstall } from "./changed-installs.ts";
import { commandFindings } from "./findings.ts";
import { gitFindings } from "./git-findings.ts";
import { withoutUnsafeGrants } from "./grants.ts";
import { installsIn } from "./installs.ts";
import { absolutePath } from "./paths.ts";
import { isOnline, needOf } from "./sandbox-needs.ts";
import type { Part } from "./scope.ts";
import { stagesOf } from "./stages.ts";
import { partsOf } from "./walk.ts";
import { plainText } from "./word.ts";

/**
 * A line that would fail in the sandbox is judged as if it had asked for what it needs. It gets that if no
 * further question comes of it. Otherwise it is split so that only the commands that may have the network
 * get it, or else the question is asked before the line can fail.
 */
export async function decideCommand(run: Run, context: PolicyContext): Promise<Decision> {
  const parts = partsOf(run.command, run.cwd, context);
  const sandboxed = await context.sandboxed();
  const online = run.network || isOnline(parts);
  const changed = await changedInstall(run, parts, context);
  const ofGit = sandboxed && !run.leaveSandbox ? await gitFindings(run, parts, context) : [];
  const decideAs = async (wanted: Run, stages?: readonly Stage[]): Promise<Decision> => {
    const confined = sandboxed && !wanted.leaveSandbox;
    const findings = commandFindings(wanted, parts, confined, context);
    if (confined) findings.push(...ofGit, ...(changed ? [changed.finding] : []));
    // Not `confined`: the question about leaving the sandbox covers the line's normal commands too.
    const decision = await judge(await withoutUnsafeGrants(findings, parts, context), sandboxed, context);
    if (decision.verdict === "deny") return decision;
    const offline = stages ? "staged" : "sandbox";
    const targets = targetsOf(findings, context);
    const clearance: Clearance = {
      reach: !confined ? "unconfined" : online || wanted.network ? "network" : offline,
      stages,
      installs: stages && installsIn(parts),
      openings: confined ? findings.flatMap(({ opening }) => opening ?? []) : [],
      targets,
      programs: programsOf(parts, context),
      deniedReads: deniedReads(context),
      onlyReads: targets.length === 0 && findings.every(({ row }) => row === "read-only"),
    };
    const sentences = sandboxed ? describeClearance(clearance, context) : [];
    if (changed) sentences.unshift(changed.sentence);
    return { ...decision, reason: [decision.reason, ...sentences].join(" "), clearance };
  };

  const asWritten = await decideAs(run);
  if (asWritten.verdict === "deny" || !sandboxed || run.leaveSandbox) return asWritten;
  const needs = parts.flatMap((part) => needOf(part) ?? []);
  const widerRuns = [
    ...(needs.includes("host") ? [{ ...run, leaveSandbox: true }] : []),
    ...(needs.length > 0 && !online ? [{ ...run, network: true }] : []),
  ];
  let question: Decision | undefined;
  for (const wider of widerRuns) {
    const decision = await decideAs(wider);
    if (decision.verdict === "allow" || decision.verdict === asWritten.verdict) return decision;
    if (decision.verdict === "ask") question ??= decision;
  }
  if (online || !question) return asWritten;
  const stages = stagesOf(run, needs.length, context);
  return stages ? decideAs(run, stages) : question;
}

export function programsOf(parts: readonly Part[], context: PolicyContext): ProgramRun[] {
  return parts
    .filter(({ kind }) => kind === "program")
    .map(({ words, repository = ".", cwd }) => ({
      words: words.map((word) => plainText(word)),
      folder: absolutePath(repository, cwd, context),
    }));
}

function targetsOf(findings: readonly Finding[], { roots }: PolicyContext): string[] {
  const paths = findings.flatMap(({ target }) =>
    target?.kind === "path" && mayWrite(target.access) ? target.real : [],
  );
  return [...new Set(paths)].filter((path) => isInsideAny(roots, path));
}

/** Reading outside goes unsaid, since the sandbox lets any command do that. */
function describeClearance({ reach, openings }: Clearance, context: PolicyContext): string[] {
  const sentence = (kind: Exclude<Opening["kind"], "read" | "temp">): string[] => {
    const paths = new Set(openings.filter((opening) => opening.kind === kind).map(({ path }) => path));
    const names = [...paths].map((path) => inlineCode(shortName(path, context)));
    return names.length > 0 ? [clearanceTexts[kind](listed(names, ", "))] : [];
  };
  return [
    ...(reach === "sandbox" ? [] : [clearanceTexts[reach]()]),
    ...(["write", "protected", "sensitive"] as const).flatMap(sentence),
  ];
}
