import type { MarkdownIt } from "markdown-it";
import type * as vscode from "vscode";
import { isChatPath } from "../../../common/chat-path.ts";
import type * as preview from "./preview.ts";

/** Shows a chat as a conversation. Only rendering is told which file it is for. */
export function extendMarkdownIt(markdown: MarkdownIt): MarkdownIt {
  const { renderer } = markdown;
  const render = renderer.render.bind(renderer);
  renderer.render = (tokens, options, env) => {
    const uri = (env as { currentDocument?: vscode.Uri } | undefined)?.currentDocument;
    if (!uri || !isChatPath(uri.path)) return render(tokens, options, env);
    // Rendering cannot wait for an `import()`.
    const { previewOf } = require("./preview.js") as typeof preview;
    return previewOf(uri, (code, language) => options.highlight?.(code, language, "") ?? "");
  };
  return markdown;
}
