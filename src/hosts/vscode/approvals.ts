import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Approval, ApprovalRequest } from "../../agent/approval.ts";
import { fenced } from "../../chat/fences.ts";
import { statusChanged } from "./activity.ts";
import { activeTabUri } from "./chat-documents.ts";
import { person, pick } from "./person.ts";
import { READ_ONLY_SCHEME, readOnlyDocument } from "./read-only-documents.ts";
import { strings } from "./strings.ts";

interface Option {
  readonly label: string;
  readonly choose: () => unknown;
}

interface Question {
  readonly uri: vscode.Uri;
  readonly summary: string;
  readonly chatPath: string;
  /** Deny comes first. */
  readonly options: readonly [Option, ...Option[]];
}

const waiting = new Set<Question>();

export function waitingApprovals(): number {
  return waiting.size;
}

/**
 * Asks in a read-only document beside the editor. Unlike a dialog or a picker, it shows a whole diff, never
 * takes the keyboard, can be withdrawn, and lets several chats ask at once.
 */
export async function approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
  if (signal.aborted) return { answer: "deny" };
  const { summary, chatPath = "" } = request;
  const chat = basename(chatPath).replace(/\.chat\.md$/i, "");
  const uri = readOnlyDocument(
    `approvals/${randomUUID()}/${strings.approvalTab(chat)}.md`,
    describe(request),
  );
  let settle: (approval: Approval) => void = () => {};
  const answered = new Promise<Approval>((resolve) => (settle = resolve));
  const deny = (): void => settle({ answer: "deny" });
  const question = { uri, summary, chatPath, options: optionsFor(request, settle) };
  const watches = vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(
      { scheme: READ_ONLY_SCHEME },
      { provideCodeLenses: (document) => (document.uri.path === uri.path ? buttons(question) : []) },
    ),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.some((tab) => shows(tab, uri)) && tabsOf(uri).length === 0) deny();
    }),
  );
  waiting.add(question);
  statusChanged.fire();
  signal.addEventListener("abort", deny);
  try {
    const viewColumn = vscode.ViewColumn.Beside;
    await vscode.commands.executeCommand("vscode.open", uri, {
      viewColumn,
      preserveFocus: true,
      preview: false,
    });
    return await answered;
  } finally {
    signal.removeEventListener("abort", deny);
    waiting.delete(question);
    statusChanged.fire();
    watches.dispose();
    // If a click brought the focus here, it goes back to where it was.
    const preserveFocus = activeTabUri()?.toString() !== uri.toString();
    await vscode.window.tabGroups.close(tabsOf(uri), preserveFocus).then(undefined, () => {});
  }
}

/** The keyboard's way to answer. Only the person opens this list, so no stray key can reach it. */
export async function answerApproval(uri?: vscode.Uri): Promise<void> {
  const questions = [...waiting].filter((question) => !uri || question.uri.path === uri.path);
  if (questions.length === 0) return void vscode.window.setStatusBarMessage(strings.nothingToApprove, 3000);
  const question =
    questions.length > 1
      ? await pick(strings.whichApproval, questions, ({ summary, chatPath }) => ({
          label: summary,
          detail: chatPath,
        }))
      : questions[0];
  if (!question) return;
  await vscode.window.showTextDocument(question.uri, {
    viewColumn: tabsOf(question.uri)[0]?.group.viewColumn,
    preserveFocus: true,
  });
  await (await pick(strings.approvalHeading, question.options, (option) => option))?.choose();
}

function optionsFor(
  { decision }: ApprovalRequest,
  settle: (approval: Approval) => void,
): Question["options"] {
  const denyWithReason = async (): Promise<void> => {
    const reason = await person.input(strings.askReason);
    if (reason !== undefined) settle({ answer: "deny", reason: reason.trim() || undefined });
  };
  return [
    { label: strings.deny, choose: () => settle({ answer: "deny" }) },
    { label: strings.denyWithReason, choose: denyWithReason },
    { label: strings.allowOnce, choose: () => settle({ answer: "once" }) },
    ...(decision.grant ? [{ label: strings.allowAlways, choose: () => settle({ answer: "always" }) }] : []),
  ];
}

function buttons({ options }: Question): vscode.CodeLens[] {
  return options.map(
    ({ label, choose }) =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title: label,
        command: "chatmd.press",
        arguments: [choose],
      }),
  );
}

/** Markdown, because it wraps long lines and colours a diff. The model's text is all inside fences. */
function describe({ summary, preview, decision }: ApprovalRequest): string {
  const { rule, reason, grant } = decision;
  const why = [reason, strings.ruleLine(rule), ...(grant ? [strings.grantLine(grant.label)] : [])];
  return [
    `# ${strings.approvalHeading}`,
    fenced(summary),
    fenced(why.join("\n")),
    ...(preview && preview.text !== summary ? [fenced(preview.text, preview.language)] : []),
  ].join("\n\n");
}

function shows({ input }: vscode.Tab, uri: vscode.Uri): boolean {
  return input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
}

function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter((tab) => shows(tab, uri)));
}
