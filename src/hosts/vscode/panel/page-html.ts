import * as vscode from "vscode";

/** Nothing is fetched from anywhere but the extension's own folder, and no inline script or style runs. */
export function pageHtml(webview: vscode.Webview, folder: vscode.Uri): string {
  const own = webview.cspSource;
  const address = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const nonce = crypto.randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${own}`,
    "font-src data:",
    "img-src data:",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ChatMD</title>
<link rel="stylesheet" href="${address("main.css")}">
<script defer nonce="${nonce}" src="${address("main.js")}"></script>
</head>
<body></body>
</html>`;
}
