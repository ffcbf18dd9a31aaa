import type { PolicyContext } from "./context.ts";
import type { Decision, Verdict } from "./effect.ts";
import type { Finding } from "./finding.ts";
import { matchingRule } from "./rules.ts";
import { findingTexts, reasons } from "./strings.ts";
import { cellOf, gravityOf } from "./table.ts";

const STRICTNESS: readonly Verdict[] = ["allow", "ask", "deny"];
const LONGEST_SUBJECT = 120;

interface Judged {
  readonly decision: Decision;
  readonly finding: Finding;
  readonly source: "preset" | "user";
}

/** The strictest decision among the findings. `confined` says that a sandbox holds the command. */
export async function judge(
  findings: readonly Finding[],
  confined: boolean,
  context: PolicyContext,
): Promise<Decision> {
  const all: Judged[] = [];
  for (const finding of findings) all.push(await judgeOne(finding, confined, context));
  const { decision } = all.reduce((strictest, next) =>
    weightOf(next) > weightOf(strictest) ? next : strictest,
  );
  // "Always" would be an empty promise while another part must be asked about each time.
  const lasting = all.every((judged) => judged.decision.verdict !== "ask" || judged.decision.grant);
  return lasting ? decision : { verdict: decision.verdict, rule: decision.rule, reason: decision.reason };
}

/** Among equal verdicts, the user's own rule is named before the preset, and a grave row before a mild one. */
function weightOf({ decision, finding, source }: Judged): number {
  if (finding.settled && source === "preset") return -1;
  return STRICTNESS.indexOf(decision.verdict) * 1000 + (source === "user" ? 100 : 0) + gravityOf(finding.row);
}

async function judgeOne(finding: Finding, confined: boolean, context: PolicyContext): Promise<Judged> {
  const preset = presetDecision(finding, confined, context);
  const own = await userDecision(finding, preset, context);
  return { finding, decision: own ?? preset, source: own ? "user" : "preset" };
}

function presetDecision(finding: Finding, confined: boolean, { preset }: PolicyContext): Decision {
  const { row, why = row, grant } = finding;
  if (finding.settled)
    return { verdict: "allow", rule: "attached", reason: reasons.linked(subjectOf(finding)) };
  const cell = cellOf(row, preset);
  const rule = `${preset}:${row}`;
  const said = `${subjectOf(finding)} ${findingTexts[why]}`;
  if (cell === "each-time") return { verdict: "ask", rule, reason: reasons.ask(said, preset) };
  if (cell === "sandbox" && !confined)
    return { verdict: "ask", rule, reason: reasons.noSandbox(said, preset), grant };
  const verdict = cell === "sandbox" ? "allow" : cell;
  return { verdict, rule, reason: reasons[verdict](said, preset), ...(verdict === "ask" && { grant }) };
}

async function userDecision(
  finding: Finding,
  preset: Decision,
  context: PolicyContext,
): Promise<Decision | undefined> {
  const byRule = async (verdict: Verdict): Promise<Decision | undefined> => {
    const match = await matchingRule(verdict, finding, context);
    if (match === undefined) return undefined;
    const rule = `${verdict} ${match}`;
    return { verdict, rule, reason: reasons.rule(subjectOf(finding), rule) };
  };
  const denied = await byRule("deny");
  if (denied) return denied;
  const allowed = preset.verdict === "allow" ? undefined : await byRule("allow");
  // An ask rule only tightens: it does not turn the preset's refusal into a question.
  if (preset.verdict === "deny" && !allowed) return undefined;
  return (await byRule("ask")) ?? allowed ?? byGrant(preset, context);
}

function byGrant({ grant }: Decision, context: PolicyContext): Decision | undefined {
  if (!grant || !context.grants.has(grant.id)) return undefined;
  return { verdict: "allow", rule: "remembered", reason: reasons.granted(grant.label) };
}

function subjectOf({ subject }: Finding): string {
  const line = subject.slice(0, LONGEST_SUBJECT).replace(/[\s\p{C}]+/gu, " ");
  return `\`${line}${subject.length > LONGEST_SUBJECT ? "…" : ""}\``;
}
