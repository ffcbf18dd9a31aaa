import { basename, extname } from "node:path";
import * as vscode from "vscode";
import type { Host } from "../../../app/host.ts";
import { keepPasted } from "../../../app/transcript/drafts.ts";
import { sendableProblems } from "../../../app/transcript/excerpts.ts";
import { listMentions, type Mention, matchMentions } from "../../../app/transcript/mentions.ts";
import type { Draft } from "../../../app/transcript/view.ts";
import { Failure } from "../../../common/failure.ts";
import { describeProblems } from "../../../tools/builtin/editor-tools.ts";
import { displayPath, resolvePath } from "../../../tools/builtin/paths.ts";
import type { Suggestion } from "../../webview/chat-protocol.ts";
import { lastEditor } from "../chat-documents.ts";
import { editorPort } from "../editor-port.ts";
import { sendableSelection } from "../selection.ts";
import { strings } from "./strings.ts";

const MOST_SUGGESTIONS = 30;
const PROBLEMS_LIMIT = 20_000;
/** The keystrokes of one mention share a listing. */
const LISTING_CACHE_MS = 5000;

/** What `@` offers, and what each adds to a message. */
export function mentions(host: Host): {
  suggest(query: string): Promise<Suggestion[]>;
  accept(suggestion: Suggestion): Promise<Draft | undefined>;
} {
  let listing: { at: number; found: Promise<Mention[]> } | undefined;

  async function suggest(query: string): Promise<Suggestion[]> {
    if (!listing || query === "" || Date.now() - listing.at > LISTING_CACHE_MS)
      listing = { at: Date.now(), found: listMentions(host.roots(), hiddenIn) };
    const selected = selection(host.roots());
    const problems = editorPort.problems().length;
    const special: Suggestion[] = [
      ...(selected
        ? [{ kind: "selection", value: "", label: strings.selection, detail: selected.place } as const]
        : []),
      ...(problems > 0
        ? [{ kind: "problems", value: "", label: strings.problems, detail: `${problems}` } as const]
        : []),
    ];
    const wanted = query.toLowerCase();
    const files = matchMentions(await listing.found, query, MOST_SUGGESTIONS).map(
      ({ shown, path }): Suggestion => ({
        kind: path ? "file" : "folder",
        value: shown,
        label: basename(shown),
        detail: shown,
      }),
    );
    return [
      ...special.filter(({ kind, label }) => kind.startsWith(wanted) || label.startsWith(query)),
      ...files,
    ];
  }

  async function accept({ kind, value, label }: Suggestion): Promise<Draft | undefined> {
    const roots = host.roots();
    if (kind === "folder") return { text: `@${value} `, attachments: [] };
    if (kind === "file")
      return { text: `@${value} `, attachments: [{ name: label, path: resolvePath(roots, value) }] };
    if (kind === "problems") {
      const sendable = await sendableProblems(host, editorPort.problems());
      const problems = describeProblems(roots, sendable, PROBLEMS_LIMIT);
      return { text: "@problems ", attachments: [keepPasted("problems.txt", problems)] };
    }
    if (kind !== "selection") return undefined;
    const selected = selection(roots);
    if (!selected) throw new Failure(strings.noSelection);
    const text = await sendableSelection(host, selected.editor);
    return { text: `@${selected.place} `, attachments: [keepPasted(selected.name, text)] };
  }

  return { suggest, accept };
}

/** An entry of `files.exclude` that has a `when` depends on other files, and hides nothing here. */
function hiddenIn(root: string): string[] {
  const globs = vscode.workspace.getConfiguration("files", vscode.Uri.file(root)).get<object>("exclude");
  return Object.entries(globs ?? {}).flatMap(([glob, hides]) => (hides === true ? glob : []));
}

function selection(
  roots: readonly string[],
): { editor: vscode.TextEditor; place: string; name: string } | undefined {
  const editor = lastEditor();
  if (!editor || editor.selection.isEmpty) return undefined;
  const { fileName } = editor.document;
  const { start, end } = editor.selection;
  const last = end.character === 0 ? end.line : end.line + 1;
  const lines = last > start.line + 1 ? `${start.line + 1}-${last}` : `${last}`;
  const ending = extname(fileName);
  return {
    editor,
    place: `${displayPath(roots, fileName)}:${lines}`,
    name: `${basename(fileName, ending)}-L${lines}${ending || ".txt"}`,
  };
}
