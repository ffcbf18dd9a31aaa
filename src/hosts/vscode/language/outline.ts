import * as vscode from "vscode";
import { type Entry, outlineOf } from "../../../app/language/outline.ts";
import { chatOf } from "../buffer/buffers.ts";
import { CHATS } from "./documents.ts";

export function outlineChats(): vscode.Disposable {
  return vscode.languages.registerDocumentSymbolProvider(
    CHATS,
    { provideDocumentSymbols: (document) => outlineOf(chatOf(document)).map(symbolOf) },
    { label: "ChatMD" },
  );
}

function symbolOf({ kind, name, detail, first, heading, last, children }: Entry): vscode.DocumentSymbol {
  const { Event, Field, Method, Constant } = vscode.SymbolKind;
  const icons: Partial<Record<Entry["kind"], vscode.SymbolKind>> = {
    user: Field,
    assistant: Event,
    call: Method,
  };
  const range = new vscode.Range(first, 0, last, Number.MAX_SAFE_INTEGER);
  const symbol = new vscode.DocumentSymbol(
    name,
    detail,
    icons[kind] ?? Constant,
    range,
    new vscode.Range(heading, 0, heading, 0),
  );
  symbol.children = children.map(symbolOf);
  return symbol;
}
