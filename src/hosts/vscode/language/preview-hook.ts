import type { MarkdownIt } from "markdown-it";
import type * as vscode from "vscode";
import { isChatPath } from "../../../chat/typing.ts";
import type * as session from "../session.ts";

/** Hands a chat's preview to the second bundle. Only rendering is told which file it is for. */
export function extendMarkdownIt(markdown: MarkdownIt): MarkdownIt {
  const { renderer } = markdown;
  const render = renderer.render.bind(renderer);
  renderer.render = (tokens, options, env) => {
    const uri = (env as { currentDocument?: vscode.Uri } | undefined)?.currentDocument;
    if (!uri || !isChatPath(uri.path)) return render(tokens, options, env);
    const { previewOf } = require("./session.js") as typeof session;
    return previewOf(uri, (code, language) => options.highlight?.(code, language, "") ?? "");
  };
  return markdown;
}
