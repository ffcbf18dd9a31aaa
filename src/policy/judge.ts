import type { PolicyContext } from "./context.ts";
import type { Decision, Verdict } from "./effect.ts";
import type { Finding } from "./finding.ts";
import { isGranted, jointGrant } from "./grants.ts";
import { type RuleBook, ruleBook } from "./rules.ts";
import { findingTexts, inlineCode, reasons } from "./strings.ts";
import { cellOf, severityOf } from "./table.ts";

const STRICTNESS: readonly Verdict[] = ["allow", "ask", "deny"];

interface Judged {
  readonly decision: Decision;
  readonly finding: Finding;
  readonly source: "preset" | "user";
}

/** The strictest decision among the findings. `sandboxed` says that the machine has a sandbox. */
export async function judge(
  findings: readonly Finding[],
  sandboxed: boolean,
  context: PolicyContext,
): Promise<Decision> {
  const rules = await ruleBook(context);
  const all = findings.map((finding): Judged => {
    const preset = presetDecision(finding, sandboxed, context);
    const own = userDecision(finding, preset, rules, context);
    return { finding, decision: own ?? preset, source: own ? "user" : "preset" };
  });
  const { decision } = all.reduce((strictest, next) =>
    weightOf(next) > weightOf(strictest) ? next : strictest,
  );
  // "Always" is offered only if it would answer every question.
  const grants = all.flatMap(({ decision }) => (decision.verdict === "ask" ? [decision.grant] : []));
  const { verdict, rule, reason } = decision;
  return verdict === "ask" && grants.every((grant) => grant !== undefined)
    ? { verdict, rule, reason, grant: jointGrant(grants) }
    : { verdict, rule, reason };
}

/** Among equal verdicts, the user's own rule is named before the preset, and a severe row before a mild one. */
function weightOf({ decision, finding, source }: Judged): number {
  if (finding.rulesOnly && source === "preset") return -1;
  return (
    STRICTNESS.indexOf(decision.verdict) * 1000 + (source === "user" ? 100 : 0) + severityOf(finding.row)
  );
}

function presetDecision(finding: Finding, sandboxed: boolean, { preset }: PolicyContext): Decision {
  const { row, why = row, grant } = finding;
  if (finding.rulesOnly)
    return { verdict: "allow", rule: "attached", reason: reasons.linked(inlineCode(finding.subject)) };
  const cell = cellOf(row, preset);
  const rule = `${preset}:${row}`;
  const description = `${inlineCode(finding.subject)} ${findingTexts[why]}`;
  if (cell === "each-time") return { verdict: "ask", rule, reason: reasons.ask(description, preset) };
  if (cell === "sandbox" && !sandboxed)
    return { verdict: "ask", rule, reason: reasons.noSandbox(description, preset), grant };
  const verdict = cell === "sandbox" ? "allow" : cell;
  return {
    verdict,
    rule,
    reason: reasons[verdict](description, preset),
    ...(verdict === "ask" && { grant }),
  };
}

function userDecision(
  finding: Finding,
  preset: Decision,
  rules: RuleBook,
  context: PolicyContext,
): Decision | undefined {
  const byRule = (verdict: Verdict): Decision | undefined => {
    const match = rules.covering(verdict, finding);
    const rule = `${verdict} ${match}`;
    return match === undefined
      ? undefined
      : { verdict, rule, reason: reasons.rule(inlineCode(finding.subject), rule) };
  };
  const allowed = preset.verdict === "allow" ? undefined : byRule("allow");
  // An ask rule only tightens: it does not turn the preset's refusal into a question.
  const asked = preset.verdict === "deny" && !allowed ? undefined : byRule("ask");
  const own = byRule("deny") ?? asked ?? allowed ?? byGrant(preset, context);
  const doubt = (own ?? preset).verdict === "allow" && rules.possiblyBroken(finding);
  return doubt
    ? { verdict: "ask", rule: `maybe ${doubt}`, reason: reasons.doubt(inlineCode(finding.subject), doubt) }
    : own;
}

function byGrant({ grant }: Decision, context: PolicyContext): Decision | undefined {
  if (!grant || !isGranted(grant, context.grants)) return undefined;
  return { verdict: "allow", rule: "remembered", reason: reasons.granted(grant.label) };
}
