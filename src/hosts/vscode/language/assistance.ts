import * as vscode from "vscode";
import { type Completion, completionsAt } from "../../../app/language/completions.ts";
import { hoverAt } from "../../../app/language/hover.ts";
import { vocabularyOf } from "../../../app/language/vocabulary.ts";
import { Failure } from "../../../common/failure.ts";
import { realPath } from "../../../storage/real-path.ts";
import { chatOf } from "../buffer/buffers.ts";
import type { Session } from "../session.ts";
import { CHATS } from "./documents.ts";

const TRIGGERS = ["%", '"', "(", "<", ">"];

export function completeInChats({ host, engine }: Session): vscode.Disposable {
  async function provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.CompletionList> {
    const { line, character } = position;
    const { text } = document.lineAt(line);
    const chat = chatOf(document);
    const caret = { line, before: text.slice(0, character), after: text.slice(character) };
    const vocabulary = vocabularyOf(host, engine, realPath(document.fileName), chat);
    const found = await completionsAt(chat, caret, vocabulary).catch(unlessExpected);
    const items = (found ?? []).map((completion, index) => itemOf(completion, position, index));
    return { items, isIncomplete: found?.[0]?.kind === "marker" };
  }
  return vscode.languages.registerCompletionItemProvider(CHATS, { provideCompletionItems }, ...TRIGGERS);
}

export function hoverInChats({ host }: Session): vscode.Disposable {
  return vscode.languages.registerHoverProvider(CHATS, {
    async provideHover(document, position): Promise<vscode.Hover | undefined> {
      const { line } = position;
      const found = await hoverAt(host, realPath(document.fileName), chatOf(document), position).catch(
        unlessExpected,
      );
      return (
        found &&
        new vscode.Hover(
          new vscode.MarkdownString(found.markdown),
          new vscode.Range(line, found.start, line, found.end),
        )
      );
    },
  });
}

/** The lint and the status bar tell of a fault in the settings. */
function unlessExpected(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error;
}

function itemOf(completion: Completion, caret: vscode.Position, index: number): vscode.CompletionItem {
  const { kind, label, from, beyond = 0, insert = label, closing = "", detail, about } = completion;
  const { Keyword, Property, EnumMember, File, Method, Field } = vscode.CompletionItemKind;
  const kinds = {
    marker: Keyword,
    key: Property,
    value: EnumMember,
    file: File,
    tool: Method,
    parameter: Field,
  };
  const leadsOn = kind === "key" || insert.endsWith("<cmd:tool_name>");
  return {
    label: { label, description: detail },
    kind: kinds[kind],
    documentation: about,
    range: new vscode.Range(caret.with({ character: from }), caret.translate(0, beyond)),
    insertText: new vscode.SnippetString().appendText(insert).appendTabstop(0).appendText(closing),
    filterText: kind === "parameter" ? insert : label,
    sortText: String(index).padStart(6, "0"),
    command: leadsOn ? { command: "editor.action.triggerSuggest", title: "" } : undefined,
  };
}
