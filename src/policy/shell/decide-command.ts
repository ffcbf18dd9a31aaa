import { isInsideAny } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import type { Clearance, Decision, Opening, Run, Stage } from "../effect.ts";
import { type Finding, mayWrite } from "../finding.ts";
import { judge, subjectOf } from "../judge.ts";
import { shortName } from "../path-findings.ts";
import { clearanceTexts, listed } from "../strings.ts";
import { findingsOf } from "./findings.ts";
import { withoutBlindGrants } from "./lasting.ts";
import { isOnline, needOf } from "./needs.ts";
import { stagesOf } from "./stages.ts";
import { partsOf } from "./walk.ts";

/**
 * A line that is known to need more than the sandbox gives is judged as if it had asked for that. It gets it
 * when that takes no question, or none but the one that the line raises anyway. Otherwise what may have
 * the network runs apart from the rest, or the question is asked before the line can fail.
 */
export async function decideCommand(run: Run, context: PolicyContext): Promise<Decision> {
  const parts = partsOf(run.command, run.cwd, context);
  const sandboxed = await context.sandboxed();
  const online = run.network || isOnline(parts);
  const decisionOn = async (wish: Partial<Run>, stages?: readonly Stage[]): Promise<Decision> => {
    const wanted = { ...run, ...wish };
    const confined = sandboxed && !wanted.leaveSandbox;
    const findings = findingsOf(wanted, parts, confined, context);
    // Where there is a sandbox to leave, that question covers the normal commands of the line too.
    const decision = await judge(await withoutBlindGrants(findings, parts, context), sandboxed, context);
    if (decision.verdict === "deny") return decision;
    const offline = stages ? "staged" : "sandbox";
    const clearance: Clearance = {
      reach: !confined ? "unconfined" : online || wanted.network ? "network" : offline,
      stages,
      openings: confined ? findings.flatMap(({ opening }) => opening ?? []) : [],
      targets: targetsOf(findings, context),
    };
    const said = sandboxed ? describe(clearance, context) : [];
    return { ...decision, reason: [decision.reason, ...said].join(" "), clearance };
  };

  const asWritten = await decisionOn({});
  if (asWritten.verdict === "deny" || !sandboxed || run.leaveSandbox) return asWritten;
  const needs = parts.flatMap((part) => needOf(part) ?? []);
  const wishes = [
    ...(needs.includes("host") ? [{ leaveSandbox: true }] : []),
    ...(needs.length > 0 && !online ? [{ network: true }] : []),
  ];
  let question: Decision | undefined;
  for (const wish of wishes) {
    const wider = await decisionOn(wish);
    if (wider.verdict === "allow" || wider.verdict === asWritten.verdict) return wider;
    if (wider.verdict === "ask") question ??= wider;
  }
  if (online || !question) return asWritten;
  const stages = stagesOf(run, needs.length, context);
  return stages ? decisionOn({}, stages) : question;
}

function targetsOf(findings: readonly Finding[], { roots }: PolicyContext): string[] {
  const paths = findings.flatMap(({ target }) =>
    target?.kind === "path" && mayWrite(target.access) ? target.real : [],
  );
  return [...new Set(paths)].filter((path) => isInsideAny(roots, path));
}

/** Reading outside goes unsaid, since the sandbox lets any command do that. */
function describe({ reach, openings }: Clearance, context: PolicyContext): string[] {
  const sentence = (kind: Exclude<Opening["kind"], "read" | "temp">): string[] => {
    const paths = new Set(openings.filter((opening) => opening.kind === kind).map(({ path }) => path));
    const names = [...paths].map((path) => subjectOf({ subject: shortName(path, context) }));
    return names.length > 0 ? [clearanceTexts[kind](listed(names, ", "))] : [];
  };
  return [
    ...(reach === "sandbox" ? [] : [clearanceTexts[reach]()]),
    ...(["write", "protected", "sensitive"] as const).flatMap(sentence),
  ];
}
