import { basename } from "node:path";
import * as vscode from "vscode";
import { withFirstMarker } from "../../app/chat-settings.ts";
import type { Host } from "../../app/host.ts";
import { setupOf } from "../../app/transcript/setup.ts";
import { chatOf } from "./buffer/buffers.ts";
import { activeChat } from "./chat-documents.ts";
import { withoutIcons } from "./notices.ts";
import { type Run, runInView, runOf, runs, statusChanged } from "./runs.ts";
import { strings } from "./strings.ts";
import { waiting } from "./waiting.ts";

interface Status {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
  readonly urgent?: boolean;
}

/** Shows the active chat's model, or what a run is doing. */
export function showStatus(host: Host): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("chatmd.status", vscode.StatusBarAlignment.Right, 100);
  item.name = "ChatMD";
  let countdown: NodeJS.Timeout | undefined;
  let headLength = 0;

  function refresh(): void {
    const run = runInView();
    const chat = activeChat();
    headLength = chat && !run ? chatOf(chat).head.length : -1;
    clearTimeout(countdown);
    if (run?.activity.kind === "retrying" && run.activity.at > Date.now())
      countdown = setTimeout(refresh, 250);
    const status = run ? runningStatus(run) : chat && idleStatus(host, chat);
    if (!status) return void item.hide();
    item.text = `$(${status.icon}) ${withoutIcons(status.text)}`;
    item.tooltip = status.tooltip;
    item.command = { title: "", command: "chatmd.clickStatus", arguments: [status.command] };
    item.backgroundColor = status.urgent
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    item.show();
  }

  refresh();
  return vscode.Disposable.from(
    item,
    statusChanged.event(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("chatmd") && refresh()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.some(({ rangeOffset }) => rangeOffset <= headLength) && document === activeChat())
        refresh();
    }),
    { dispose: () => clearTimeout(countdown) },
  );
}

function runningStatus(run: Run): Status {
  const { activity, path } = run;
  if (waiting.size > 0) {
    const hasQuestion = [...waiting.values()].some(({ view }) => view.kind === "question");
    const text = strings[hasQuestion ? "waitingForAnswer" : "waitingForApproval"](waiting.size);
    return {
      icon: "shield",
      text,
      tooltip: strings.clickToAnswer,
      command: "chatmd.answerApproval",
      urgent: true,
    };
  }
  const name = basename(path);
  const doing =
    activity.kind === "working"
      ? activity.label
      : strings.retryingIn(Math.max(0, Math.ceil((activity.at - Date.now()) / 1000)));
  const where = runOf(activeChat()) === run ? "" : `${name}: `;
  return {
    icon: "loading~spin",
    text: where + doing + (runs.size > 1 ? ` +${runs.size - 1}` : ""),
    tooltip: [...(activity.kind === "retrying" ? [activity.reason] : []), strings.clickToCancel(name)].join(
      "\n",
    ),
    command: "chatmd.cancelStreaming",
  };
}

function idleStatus(host: Host, chat: vscode.TextDocument): Status {
  const status = { icon: "comment-discussion", command: "chatmd.showMenu" };
  const setup = setupOf(host, withFirstMarker(chatOf(chat)));
  const { config, model = config, effort, mode, problem } = setup;
  // No notice: the preamble may only be half typed.
  if (problem) return { ...status, icon: "warning", text: "ChatMD", tooltip: problem };
  if (!config) {
    const command = setup.configs.length > 0 ? "chatmd.selectApiConfig" : "chatmd.addApiConfig";
    return { ...status, text: strings.noModel, tooltip: strings.clickToSetUp, command };
  }
  const text = [model, effort, mode !== "agent" && mode].filter(Boolean).join(" · ");
  return { ...status, text, tooltip: strings.idleTooltip(config, setup.preset) };
}
