import type { Approval, ApprovalRequest } from "../../../agent/approval.ts";
import type { Host } from "../../../app/host.ts";
import type { Question } from "../../../app/long-work/ask-user.ts";
import { oneAtATime } from "../../../common/one-at-a-time.ts";
import type { Choice } from "../../../common/person.ts";
import { strings } from "../strings.ts";
import { readLine } from "./keyboard.ts";
import { tell } from "./output.ts";

/** Sub-tasks run side by side, but there is one keyboard. */
const inTurn = oneAtATime();

export const terminalPerson: NonNullable<Host["person"]> = {
  approve: (request, signal) => inTurn(() => approve(request, signal)),
  ask: (question, signal) => inTurn(() => ask(question, signal)),
  choose,
  async confirm(question, detail): Promise<boolean | undefined> {
    tell(question, "bold");
    if (detail) tell(detail);
    const answer = await readLine(strings.yesOrNo, { fresh: true });
    return answer === undefined ? undefined : isYes(answer);
  },
  input: (question, options) => readLine(strings.prompt(question), options),
  openUrl: async (url) => tell(strings.openInBrowser(url)),
};

async function approve(
  { summary, preview, decision }: ApprovalRequest,
  signal: AbortSignal,
): Promise<Approval> {
  if (signal.aborted) return { answer: "deny" };
  tell(`\n${strings.approvalNeeded}`, "warning");
  tell(summary, "bold");
  if (preview && preview.text !== summary) tell(preview.text.trimEnd());
  tell(strings.becauseOfRule(decision.reason, decision.rule), "dim");
  tell(strings.answers(decision.grant ? strings.always(decision.grant.label) : ""));
  const answer = (await readLine(strings.allowOrDeny, { signal, fresh: true }))?.trim() ?? "";
  if (isYes(answer)) return { answer: "once" };
  if (/^a(lways)?$/i.test(answer) && decision.grant) return { answer: "always" };
  return { answer: "deny", reason: /^(no?|a|always)?$/i.test(answer) ? undefined : answer };
}

async function ask({ question, choices }: Question, signal: AbortSignal): Promise<string | undefined> {
  tell(`\n${question}`, "bold");
  listChoices(choices.map((label) => ({ label })));
  const answer = await readLine(strings.yourAnswer, { signal, fresh: true });
  return choices[Number(answer) - 1] ?? answer;
}

export function listChoices(choices: readonly Choice[]): void {
  for (const [index, { label, detail }] of choices.entries())
    tell(`${`${index + 1}`.padStart(3)}. ${label}${detail ? `  (${detail})` : ""}`);
}

async function choose(question: string, choices: readonly Choice[]): Promise<number | undefined> {
  tell(question, "bold");
  listChoices(choices);
  for (;;) {
    const answer = (await readLine(strings.pickNumber(choices.length)))?.trim().toLowerCase();
    if (!answer) return undefined;
    const index = choices.findIndex(
      ({ label }, at) => answer === `${at + 1}` || answer === label.toLowerCase(),
    );
    if (index >= 0) return index;
  }
}

function isYes(answer: string): boolean {
  // An input method may type full-width letters.
  return /^(?:y|yes|是)$/i.test(answer.normalize("NFKC").trim());
}
