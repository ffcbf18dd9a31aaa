import type { PolicyContext } from "../context.ts";
import type { Clearance, Decision, Opening } from "../effect.ts";
import type { Finding } from "../finding.ts";
import { judge, subjectOf } from "../judge.ts";
import { isInsideAny } from "../names.ts";
import { shortName } from "../path-findings.ts";
import { clearanceTexts, listed } from "../strings.ts";
import { type Examination, examineCommand, type Run } from "./findings.ts";

/**
 * A line that is known to want more than the sandbox gives is judged as if it had asked for that. It gets it
 * when that takes no question, or none but the one that the line raises anyway.
 */
export async function decideCommand(run: Run, context: PolicyContext): Promise<Decision> {
  const examination = await examineCommand(run, context);
  const asWritten = await decisionOn(examination, context);
  if (asWritten.verdict === "deny") return asWritten;
  for (const wish of examination.wishes) {
    const wider = await decisionOn(await examineCommand({ ...run, ...wish }, context), context);
    if (wider.verdict === "allow" || wider.verdict === asWritten.verdict) return wider;
  }
  return asWritten;
}

async function decisionOn({ findings, reach }: Examination, context: PolicyContext): Promise<Decision> {
  // Where there is a sandbox to leave, that question covers the normal commands of the line too.
  const sandboxed = await context.sandboxed();
  const decision = await judge(findings, sandboxed, context);
  if (decision.verdict === "deny") return decision;
  const openings = reach === "unconfined" ? [] : findings.flatMap(({ opening }) => opening ?? []);
  const clearance = { reach, openings, targets: targetsOf(findings, context) };
  const said = sandboxed ? describe(clearance, context) : [];
  return { ...decision, reason: [decision.reason, ...said].join(" "), clearance };
}

function targetsOf(findings: readonly Finding[], { roots }: PolicyContext): string[] {
  const paths = findings.flatMap(({ target }) =>
    target?.kind === "path" && (target.access === "write" || target.access === "any") ? target.real : [],
  );
  return [...new Set(paths)].filter((path) => isInsideAny(roots, path));
}

/** Reading outside goes unsaid, since the sandbox lets any command do that. */
function describe({ reach, openings }: Clearance, context: PolicyContext): string[] {
  const sentence = (kind: Exclude<Opening["kind"], "read">): string[] => {
    const paths = new Set(openings.filter((opening) => opening.kind === kind).map(({ path }) => path));
    const names = [...paths].map((path) => subjectOf({ subject: shortName(path, context) }));
    return names.length > 0 ? [clearanceTexts[kind](listed(names, ", "))] : [];
  };
  return [
    ...(reach === "sandbox" ? [] : [clearanceTexts[reach]()]),
    ...(["write", "protected", "sensitive"] as const).flatMap(sentence),
  ];
}
