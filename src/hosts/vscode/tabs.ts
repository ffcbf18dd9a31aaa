import * as vscode from "vscode";

export function activeTabUri(): vscode.Uri | undefined {
  return uriIn(vscode.window.tabGroups.activeTabGroup.activeTab);
}

/** The text editor tabs that show this file, in any group. */
export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => shows(tab, uri));
}

export function shows(tab: vscode.Tab, uri: vscode.Uri): boolean {
  return uriIn(tab)?.toString() === uri.toString();
}

export function isInActiveTab(uri: vscode.Uri): boolean {
  return activeTabUri()?.toString() === uri.toString();
}

function uriIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined;
}
