import * as v from "valibot";
import { defineTool } from "../define-tool.ts";
import type { EditorPort } from "../editor-port.ts";
import type { Tool } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { withModelErrors } from "./model-errors.ts";
import { seenFiles } from "./seen-files.ts";

/** All that the model is told about the file tools. The code of each loads on its first call. */
export function fileTools(workspace: Workspace): Tool[] {
  const seen = seenFiles(workspace.chatPath);
  const flag = v.optional(v.boolean());
  const selection = { path: v.optional(v.string()), glob: v.optional(v.string()), include_ignored: flag };
  const replacement = { old_text: v.string(), new_text: v.string(), replace_all: flag };
  const paths =
    workspace.roots.length > 1
      ? "Paths start with their root's name."
      : "Paths are relative to the workspace.";

  const tools = [
    defineTool({
      name: "read_file",
      description: `Read a text file or view an image. ${paths} For part of a long file, give offset (first line, from 1) and limit (lines); column starts in mid-line, where a cut result says to.`,
      readOnly: true,
      schema: v.object({ path: v.string(), offset: count(1), limit: count(1), column: count(1) }),
      prepare: async (input) => (await import("./read.ts")).prepareRead(workspace, seen, input),
    }),
    defineTool({
      name: "list_files",
      description:
        "List a folder's files recursively (default: the whole workspace), or find them by a glob such as src/**/*.ts. Skips gitignored files.",
      readOnly: true,
      schema: v.object(selection),
      prepare: async (input) => (await import("./list.ts")).prepareList(workspace, input),
    }),
    defineTool({
      name: "search_files",
      description:
        "Search file contents; prefer this to grep. The query is plain text unless regex is true. Narrow with path or glob; context adds lines around each match. Skips gitignored files.",
      readOnly: true,
      schema: v.object({
        query: v.string(),
        regex: flag,
        ignore_case: flag,
        context: count(0),
        ...selection,
      }),
      prepare: async (input) => (await import("./search.ts")).prepareSearch(workspace, input),
    }),
    defineTool({
      name: "write_file",
      description:
        "Create a file, with any missing folders, or replace a whole file that you have read. To change part of one, use edit_file.",
      readOnly: false,
      schema: v.object({ path: v.string(), content: v.string() }),
      prepare: async (input) => (await import("./change.ts")).prepareWrite(workspace, seen, input),
    }),
    defineTool({
      name: "edit_file",
      description:
        "Replace text in a file. old_text must match exactly, whitespace included, and only once unless replace_all: quote just enough to be unique. Put further changes to the file in more_edits; they apply in order, all or none.",
      readOnly: false,
      schema: v.object({
        path: v.string(),
        ...replacement,
        more_edits: v.optional(v.array(v.object(replacement))),
        allow_mixed_indent: flag,
      }),
      prepare: async (input) => (await import("./change.ts")).prepareEdit(workspace, seen, input),
    }),
    defineTool({
      name: "rename_file",
      description: "Move or rename a file or folder. Never overwrites.",
      readOnly: false,
      schema: v.object({ from: v.string(), to: v.string() }),
      prepare: async (input) => (await import("./move.ts")).prepareRename(workspace, seen, input),
    }),
    defineTool({
      name: "delete_file",
      description: "Move a file or folder to the trash; prefer this to rm.",
      readOnly: false,
      schema: v.object({ path: v.string() }),
      prepare: async (input) => (await import("./move.ts")).prepareDelete(workspace, input),
    }),
    ...(workspace.editor ? editorTools(workspace, workspace.editor) : []),
  ];
  return tools.map((tool) => withModelErrors(workspace, tool));
}

function editorTools(workspace: Workspace, editor: EditorPort): Tool[] {
  return [
    defineTool({
      name: "list_roots",
      description: "List the workspace's root folders.",
      readOnly: true,
      schema: v.object({}),
      prepare: async () => (await import("./editor-tools.ts")).prepareRoots(workspace),
    }),
    defineTool({
      name: "open_file",
      description: "Show the user a file in their editor.",
      readOnly: true,
      schema: v.object({ path: v.string(), line: count(1) }),
      prepare: async (input) => (await import("./editor-tools.ts")).prepareOpen(workspace, editor, input),
    }),
    defineTool({
      name: "get_problems",
      description: "Get the editor's errors and warnings, for a path or the whole workspace.",
      readOnly: true,
      schema: v.object({ path: v.optional(v.string()) }),
      prepare: async (input) => (await import("./editor-tools.ts")).prepareProblems(workspace, editor, input),
    }),
  ];
}

function count(least: number): v.GenericSchema<number | undefined> {
  return v.optional(v.pipe(v.number(), v.integer(), v.minValue(least)));
}
