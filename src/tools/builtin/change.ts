import { copyFileSync } from "node:fs";
import { Failure } from "../../common/failure.ts";
import { withLf } from "../../common/line-ends.ts";
import type { Effect } from "../../policy/effect.ts";
import { withKeysOf } from "../hidden-keys.ts";
import { type PreparedCall, type Preview, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { workspaceKeys } from "../workspace-keys.ts";
import { describeProblems } from "./editor-tools.ts";
import { lineCount } from "./excerpt.ts";
import { indentationOf } from "./indentation.ts";
import { withEndsOf } from "./line-ends.ts";
import { newTargetOf, type Target, targetOf } from "./paths.ts";
import { newPlaceholder } from "./placeholder.ts";
import { type Replacement, replaceIn } from "./replace.ts";
import type { SeenFiles } from "./seen-files.ts";
import { loadText, notFound, prepareSave, type TextFile, unsavedPath } from "./text-file.ts";
import { placeInTrash } from "./trash.ts";
import { unifiedDiff } from "./unified-diff.ts";
import { type Span, spansAfter } from "./unread-spans.ts";

interface Change {
  readonly text: string;
  /** Carries out `save` with the tool's own bookkeeping, and says what was done. */
  commit(save: () => Promise<void>): Promise<string>;
}

interface EditInput extends Replacement {
  readonly path: string;
  readonly more_edits?: readonly Replacement[] | undefined;
  readonly allow_mixed_indent?: boolean | undefined;
}

export function prepareWrite(
  workspace: Workspace,
  seen: SeenFiles,
  { path, content }: { path: string; content: string },
): PreparedCall {
  if (path.endsWith("/"))
    throw new Failure(`${path} names a folder. Write a file in it, and the folder is made too.`);
  const target = newTargetOf(workspace.roots, path);
  return changeCall(workspace, target, "write_file", ["write"], (file) => {
    const { source, shown, real } = file;
    const known = source.kind === "absent" ? undefined : seen.compare(real, file.text);
    const freshness = known?.freshness;
    if (freshness === "changed") throw changedSinceRead(file);
    if (known?.unread?.[0]) throw partlyRead(file, known.unread[0][0]);
    if (freshness === "unread" && source.kind === "unsaved")
      throw new Failure(`${shown} has unsaved changes in the editor. Read it before you overwrite it.`);
    const meant = withKeysOf(file.text, content, workspaceKeys(workspace.roots));
    const bare = file.encoding.bom ? meant.replace(/^\ufeff/, "") : meant;
    // Content that spells out carriage returns has chosen its own line ends.
    const text = bare.includes("\r") ? bare : withEndsOf(file.text, bare);
    return {
      text,
      async commit(save): Promise<string> {
        const copy = freshness === "unread" && file.text !== "" ? placeInTrash(real) : undefined;
        if (copy) copyFileSync(real, copy);
        await save();
        seen.record(real, source.kind === "absent" ? text.replace(/^\ufeff/, "") : text);
        if (source.kind === "absent") return `Created ${shown}.`;
        const count = lineCount(text);
        const lines = `${lineCount(file.text)} → ${count} ${count === 1 ? "line" : "lines"}`;
        return `Overwrote ${shown}: ${lines}.${copy ? ` You had not read it, so the old version is kept at ${copy}` : ""}`;
      },
    };
  });
}

export function prepareEdit(workspace: Workspace, seen: SeenFiles, input: EditInput): PreparedCall {
  const target = targetOf(workspace.roots, input.path);
  const replacements = [input, ...(input.more_edits ?? [])];
  // A miss quotes the file, so an edit is a read as well.
  return changeCall(workspace, target, "edit_file", ["write", "read"], (file) => {
    if (file.source.kind === "absent")
      throw input.old_text === ""
        ? new Failure(`${file.shown} does not exist. To create it, use write_file.`)
        : notFound(file);
    const { freshness, unread } = seen.compare(file.real, file.text);
    // A single match is text that the model knows. "All" could reach what somebody has added since.
    if (freshness === "changed" && replacements.some(({ replace_all }) => replace_all))
      throw changedSinceRead(file);
    const keys = workspaceKeys(workspace.roots);
    const meant = replacements.map(({ old_text, new_text, replace_all }) => ({
      old_text: withKeysOf(file.text, old_text, keys),
      new_text: withKeysOf(file.text, new_text, keys),
      replace_all,
    }));
    const { text, count, spans } = replaceInTurn(file, meant, unread ?? []);
    const indentation = indentationOf(file.text);
    const isUniform = indentation === "tabs" || indentation === "spaces";
    if (isUniform && indentationOf(text) === "mixed" && !input.allow_mixed_indent)
      throw new Failure(
        `${file.shown} indents with ${indentation} and new_text does not, so nothing was changed. ` +
          `Use ${indentation}, or set allow_mixed_indent if the mix is meant.`,
      );
    return {
      text,
      async commit(save): Promise<string> {
        await save();
        if (unread) seen.record(file.real, text, spans);
        const done = `Edited ${file.shown}: ${count} ${count === 1 ? "replacement" : "replacements"}.`;
        return freshness === "changed" ? `${done} Other parts of it have changed since you read it.` : done;
      },
    };
  });
}

function replaceInTurn(
  file: TextFile,
  replacements: readonly Replacement[],
  unread: readonly Span[],
): { text: string; count: number; spans: readonly Span[] } {
  let { text } = file;
  let spans = unread;
  let count = 0;
  for (const [index, replacement] of replacements.entries()) {
    try {
      const result = replaceIn(text, replacement);
      if (spans.length > 0)
        spans = spansAfter(spans, withLf(text), withLf(replacement.old_text), withLf(replacement.new_text));
      text = result.text;
      count += result.count;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const which = replacements.length > 1 ? `In edit ${index + 1} of ${replacements.length}, ` : "";
      throw new Failure(`${file.shown} was not changed. ${which}${error.message}`);
    }
  }
  if (text === file.text)
    throw new Failure(`${file.shown} was not changed: new_text is the same as old_text.`);
  return { text, count, spans };
}

function changedSinceRead({ shown }: Target): Failure {
  return new Failure(`${shown} has changed since you read it, so nothing was written. Read it again first.`);
}

function partlyRead({ shown, text }: TextFile, firstUnread: number): Failure {
  const lines = withLf(text).slice(0, firstUnread).split("\n");
  const column = (lines.at(-1)?.length ?? 0) + 1;
  return new Failure(
    `You have read only part of ${shown}, and the rest would be lost, so nothing was written. ` +
      `Use edit_file, or read on from offset=${lines.length}${column > 1 ? ` column=${column}` : ""}. ` +
      "To discard all of it, use delete_file first.",
  );
}

function refusePlaceholder({ shown, text }: TextFile, after: string): void {
  const placeholder = newPlaceholder(text, after);
  if (placeholder)
    throw new Failure(
      `${shown} was not changed: the comment "${placeholder}" would be written as it is, and the text that it ` +
        "stands for would be lost. Write that text out, or use edit_file on only the lines that change. " +
        "If the comment is meant, add it afterwards in an edit that removes nothing.",
    );
}

function changeCall(
  workspace: Workspace,
  target: Target,
  tool: string,
  kinds: readonly ("read" | "write")[],
  planChange: (file: TextFile) => Change,
): PreparedCall {
  const makePlan = async (): Promise<{ file: TextFile; change: Change; save: () => Promise<void> }> => {
    const file = await loadText(workspace, target);
    const change = planChange(file);
    refusePlaceholder(file, change.text);
    return { file, change, save: await prepareSave(workspace, file, change.text) };
  };
  // Made once, so that what runs is what the person approved, or nothing.
  let plan: ReturnType<typeof makePlan> | undefined;
  return {
    effects: kinds.map((kind): Effect => ({ kind, path: target.path })),
    summary: `${tool} ${target.shown}`,
    async preview(): Promise<Preview> {
      plan ??= makePlan();
      const { file, change } = await plan;
      return { language: "diff", text: unifiedDiff(file, change.text) };
    },
    async run(): Promise<ToolOutput> {
      const { file, change, save } = await (plan ?? makePlan());
      const report: string[] = [];
      const commit = async (): Promise<void> => void report.push(await change.commit(save));
      const errors = await (workspace.editor?.newErrorsAfter(target.path, commit) ?? commit());
      // Auto save may have saved it.
      if (file.source.kind === "unsaved" && unsavedPath(workspace, file.path))
        report.push(
          "The change is in the user's unsaved editor buffer. Commands see it only once it is saved.",
        );
      if (errors?.length) report.push("New errors:", describeProblems(workspace.roots, errors, 4000));
      const edit = { path: file.real, before: file.text, after: change.text };
      const unsavedEdit = file.source.kind === "unsaved" ? edit : undefined;
      return { ...textOutput(report.join("\n")), changedFiles: [target.path], unsavedEdit };
    },
  };
}
