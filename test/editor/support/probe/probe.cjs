// Runs the tests' functions inside the extension host. It listens in a folder that only this user can open.
const { rmSync } = require("node:fs");
const { createServer } = require("node:http");
const { basename, join } = require("node:path");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

exports.activate = ({ subscriptions }) => {
  // When the folders become known after the host has started, VS Code may or may not reload. Make it certain.
  if (!vscode.workspace.workspaceFolders?.length) {
    vscode.workspace.onDidChangeWorkspaceFolders(() =>
      vscode.commands.executeCommand("workbench.action.reloadWindow"),
    );
    return;
  }
  // What a test pushes here is disposed of when it ends.
  globalThis.registered = [];
  const server = createServer(async (request, response) => {
    const { source, values } = await json(request);
    try {
      // `__name` is a helper that tsx leaves in the source of functions.
      const action = new Function("__name", `return ${source}`)((named) => named);
      response.end(JSON.stringify({ value: await action(vscode, ...values) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
    }
  });
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders[0].uri;
  const socket = join(process.env.PROBE_FOLDER, `${basename(workspace.path)}.sock`);
  // A host that was killed leaves its socket behind.
  rmSync(socket, { force: true });
  server.listen(socket);
  subscriptions.push({ dispose: () => server.close() });
};
