import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Approval, ApprovalRequest } from "../../agent/approval.ts";
import { fenced } from "../../chat/fences.ts";
import type { Asking } from "../webview/chat-protocol.ts";
import { openBeside } from "./follow.ts";
import { revealPanel } from "./panel/presence.ts";
import { person, pick } from "./person.ts";
import { answerQuestion } from "./questions.ts";
import { READ_ONLY_SCHEME, readOnlyDocument } from "./read-only-documents.ts";
import { strings } from "./strings.ts";
import { isInActiveTab, shows, tabsOf } from "./tabs.ts";
import { subjectOf, type Waiting, wait, waiting } from "./waiting.ts";

interface Option {
  readonly label: string;
  readonly choose: () => unknown;
}

type ApprovalView = Extract<Asking, { kind: "approval" }>;

/** The document that describes each approval. */
const documents = new WeakMap<Waiting["view"], vscode.Uri>();
let hasButtons = false;

/**
 * Outside the panel, it asks in a read-only document beside the editor. Unlike a dialog or a picker, that
 * shows a whole diff, never takes the keyboard, can be withdrawn, and lets several chats ask at once.
 */
export async function approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
  if (signal.aborted) return { answer: "deny" };
  const { summary, preview, decision, chatPath = "" } = request;
  const { reason, rule, grant } = decision;
  const asking: ApprovalView = { kind: "approval", summary, preview, reason, rule, grant: grant?.label };
  const chat = basename(chatPath).replace(/\.chat\.md$/i, "");
  const uri = readOnlyDocument(`approvals/${randomUUID()}/${strings.approvalTab(chat)}.md`, describe(asking));
  const entry = wait(asking, chatPath, signal);
  documents.set(entry.view, uri);
  provideButtons();
  const watch = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
    if (closed.some((tab) => shows(tab, uri)) && tabsOf(uri).length === 0) entry.answer({});
  });
  try {
    if (!entry.onlyInPanel) await openBeside(uri);
    const { allow, text } = await entry.answered;
    return allow ? { answer: allow } : { answer: "deny", reason: text?.trim() || undefined };
  } finally {
    entry.answer({});
    watch.dispose();
    // If a click brought the focus here, it goes back to where it was.
    const preserveFocus = !isInActiveTab(uri);
    await vscode.window.tabGroups.close(tabsOf(uri), preserveFocus).then(undefined, () => {});
  }
}

/** The keyboard's way to answer. Only the person opens this list, so no stray key can reach it. */
export async function answerApproval(uri?: vscode.Uri): Promise<void> {
  const entries = uri ? askedIn(uri) : [...waiting.values()];
  if (entries.length === 0) return void vscode.window.setStatusBarMessage(strings.nothingToApprove, 3000);
  const entry =
    entries.length > 1
      ? await pick(strings.whichApproval, entries, ({ view }) => ({
          label: subjectOf(view),
          detail: view.chatPath,
        }))
      : entries[0];
  if (!entry) return;
  if (entry.onlyInPanel) return revealPanel(entry.view.owner);
  const shown = documents.get(entry.view);
  if (!shown) return answerQuestion(entry);
  await vscode.window.showTextDocument(shown, {
    viewColumn: tabsOf(shown)[0]?.group.viewColumn,
    preserveFocus: true,
  });
  await (await pick(strings.approvalHeading, optionsFor(entry), (option) => option))?.choose();
}

function askedIn({ path }: vscode.Uri): Waiting[] {
  return [...waiting.values()].filter(({ view }) => documents.get(view)?.path === path);
}

/** Deny comes first. */
function optionsFor({ view, answer }: Waiting): Option[] {
  const denyWithReason = async (): Promise<void> => {
    const text = await person.input(strings.askReason);
    if (text !== undefined) answer({ text });
  };
  const always = view.kind === "approval" && view.grant !== undefined;
  return [
    { label: strings.deny, choose: () => answer({}) },
    { label: strings.denyWithReason, choose: denyWithReason },
    { label: strings.allowOnce, choose: () => answer({ allow: "once" }) },
    ...(always ? [{ label: strings.allowAlways, choose: () => answer({ allow: "always" }) }] : []),
  ];
}

/** Once and for good, since a provider that comes or goes disables every editor's actions for a moment. */
function provideButtons(): void {
  if (hasButtons) return;
  hasButtons = true;
  vscode.languages.registerCodeLensProvider(
    { scheme: READ_ONLY_SCHEME },
    { provideCodeLenses: ({ uri }) => askedIn(uri).flatMap(buttons) },
  );
}

function buttons(entry: Waiting): vscode.CodeLens[] {
  return optionsFor(entry).map(
    ({ label, choose }) =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title: label,
        command: "chatmd.press",
        arguments: [choose],
      }),
  );
}

/** Markdown, because it wraps long lines and colours a diff. The model's text is all inside fences. */
function describe({ summary, preview, rule, reason, grant }: ApprovalView): string {
  const why = [reason, strings.ruleLine(rule), ...(grant ? [strings.grantLine(grant)] : [])];
  return [
    `# ${strings.approvalHeading}`,
    fenced(summary),
    fenced(why.join("\n")),
    ...(preview && preview.text !== summary ? [fenced(preview.text, preview.language)] : []),
  ].join("\n\n");
}
