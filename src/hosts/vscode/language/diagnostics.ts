import * as vscode from "vscode";
import type { Host } from "../../../app/host.ts";
import { cacheLoss } from "../../../app/lint/cache-loss.ts";
import { createLinter, type Linter } from "../../../app/lint/lint.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import type { Finding } from "../../../chat/lint/finding.ts";
import type { Chat } from "../../../chat/parse.ts";
import { Failure } from "../../../common/failure.ts";
import { defaultSettings } from "../../../config/settings.ts";
import { chatOf } from "../buffer/buffers.ts";
import { isChat } from "../chat-documents.ts";
import { type Run, runOf, statusChanged } from "../runs.ts";
import { CHATS, chatEditors } from "./documents.ts";
import type { EditorEvents } from "./editor-events.ts";

interface Report {
  readonly version: number;
  readonly problems: readonly { readonly finding: Finding; readonly diagnostic: vscode.Diagnostic }[];
}

export function lintChats(host: Host, events: EditorEvents): vscode.Disposable {
  const { workspace } = vscode;
  const collection = vscode.languages.createDiagnosticCollection("chatmd");
  const reports = new WeakMap<vscode.TextDocument, Report>();
  /** Each chat as its last run left it, and so as its provider has cached it. */
  const sent = new WeakMap<vscode.TextDocument, Chat>();
  const running = new Map<vscode.TextDocument, Run>();
  let linters = new WeakMap<vscode.TextDocument, Linter>();

  function lint(document: vscode.TextDocument): void {
    // An unfinished reply has faults, such as an open call, that are gone when it ends.
    if (running.has(document)) return;
    const linter = linters.get(document) ?? linterFor(host, document.fileName);
    linters.set(document, linter);
    const [chat, cached] = [chatOf(document), sent.get(document)];
    const loss = cached && cacheLoss(cached, chat);
    const problems = [...linter(chat), ...(loss ? [loss] : [])].map((finding) => ({
      finding,
      diagnostic: diagnosticOf(document, finding),
    }));
    reports.set(document, { version: document.version, problems });
    collection.set(
      document.uri,
      problems.map(({ diagnostic }) => diagnostic),
    );
  }

  /** After a change of what a linter remembers: the settings, or which files exist. */
  function lintAnew(): void {
    linters = new WeakMap();
    for (const { document } of chatEditors()) lint(document);
  }

  function noteRuns(): void {
    for (const document of workspace.textDocuments.filter(isChat)) {
      const [before, run] = [running.get(document), runOf(document)];
      if (run === before) continue;
      if (run) {
        running.set(document, run);
        reports.delete(document);
        collection.delete(document.uri);
      } else {
        running.delete(document);
        linters.delete(document);
        if (before?.model) sent.set(document, chatOf(document));
        lint(document);
      }
    }
  }

  function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const report = reports.get(document);
    const problems = report?.version === document.version ? report.problems : [];
    return problems.flatMap(({ finding: { fix }, diagnostic }) => {
      if (!fix || !diagnostic.range.intersection(range)) return [];
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, rangeOf(document, fix.edit), fix.edit.insert);
      return { title: fix.title, kind: vscode.CodeActionKind.QuickFix, diagnostics: [diagnostic], edit };
    });
  }

  noteRuns();
  lintAnew();
  return vscode.Disposable.from(
    collection,
    vscode.languages.registerCodeActionsProvider(
      CHATS,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    events.onPause(lint),
    statusChanged.event(noteRuns),
    workspace.onDidCloseTextDocument((document) => {
      running.delete(document);
      if (document.isClosed) collection.delete(document.uri);
    }),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("chatmd") && lintAnew()),
    workspace.onDidSaveTextDocument((document) => isChat(document) || lintAnew()),
    workspace.onDidCreateFiles(lintAnew),
    workspace.onDidRenameFiles(lintAnew),
    workspace.onDidDeleteFiles(lintAnew),
    events.onFocusRegained(lintAnew),
  );
}

/** The status bar tells of broken settings. Which configs exist is then unknown. */
function linterFor(host: Host, path: string): Linter {
  try {
    return createLinter(path, peekSettings(host));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const linter = createLinter(path, { ...defaultSettings(), mcpServers: {}, mcpProblems: {} });
    return (chat) => linter(chat).filter(({ code }) => code !== "unknown-config");
  }
}

function diagnosticOf(document: vscode.TextDocument, finding: Finding): vscode.Diagnostic {
  const { Error: error, Warning: warning, Information: info } = vscode.DiagnosticSeverity;
  const { message, code, severity } = finding;
  return {
    range: rangeOf(document, finding),
    message,
    code,
    source: "ChatMD",
    severity: { error, warning, info }[severity],
  };
}

function rangeOf(document: vscode.TextDocument, { from, to }: { from: number; to: number }): vscode.Range {
  return new vscode.Range(document.positionAt(from), document.positionAt(to));
}
