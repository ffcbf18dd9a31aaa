import { mergeConflicts } from "../../chat/lint/conflicts.ts";
import type { Finding } from "../../chat/lint/finding.ts";
import { scanHead } from "../../chat/lint/scan.ts";
import { withoutSecrets } from "../../chat/lint/secrets.ts";
import { type Checked, checkText } from "../../chat/lint/text.ts";
import { type Chat, lineEndOf, sliceChat } from "../../chat/parse.ts";
import type { Settings } from "../../config/settings.ts";
import { realPath } from "../../storage/real-path.ts";
import { isTemplate } from "../templates/folders.ts";
import { placeholdersIn } from "../templates/placeholders.ts";
import { type BodyLinter, bodyLinter } from "./body.ts";
import { type CheckedPreamble, checkPreamble } from "./preamble.ts";

/** Takes the file as `parseChat` or `reparse` gives it. The findings are in the file's order. */
export type Linter = (chat: Chat) => Finding[];

/**
 * A linter checks again only the turns that changed since its last call. So make a new one when the settings
 * change, when a run ends, or when linked files come or go.
 */
export function createLinter(path: string, settings: Settings): Linter {
  const chatPath = realPath(path);
  const hasPlaceholders = isTemplate(chatPath);
  const keepHead = keepLast<Checked & CheckedPreamble>();
  const keepBodyLinter = keepLast<BodyLinter>();
  return (chat) => {
    const lineEnd = lineEndOf(chat);
    const head = keepHead([chat.head, chat.blocks[0]?.role, lineEnd], () => checkHead(chat, settings));
    const lintBody = keepBodyLinter([lineEnd, head.model?.name, head.model?.window], () =>
      bodyLinter(chatPath, settings, lineEnd, head.model),
    );
    const body = lintBody(chat);
    const conflicts = mergeConflicts([...head.conflictLines, ...body.conflictLines]);
    return [...head.findings, ...body.findings, ...conflicts]
      .filter((finding) => !(hasPlaceholders && isAboutPlaceholder(chat, finding)))
      .map((finding) => ({ ...finding, message: withoutSecrets(finding.message) }))
      .sort((a, b) => a.from - b.from);
  };
}

/** Returns what computes a value anew only when its inputs differ from the last ones. */
function keepLast<T>(): (inputs: readonly unknown[], compute: () => T) => T {
  let last: { inputs: readonly unknown[]; value: T } | undefined;
  return (inputs, compute) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, value: compute() };
    return last.value;
  };
}

function checkHead(chat: Chat, settings: Settings): Checked & CheckedPreamble {
  const { findings, conflictLines } = checkText(scanHead(chat.head), lineEndOf(chat));
  const preamble = checkPreamble(chat, settings);
  // Below a mistyped marker or a conflict's opening, the text is not meant as a preamble.
  const end = Math.min(
    findings.find(({ code }) => code === "mistyped-marker")?.from ?? Infinity,
    conflictLines.find(({ sign }) => sign === "<")?.from ?? Infinity,
  );
  const above = preamble.findings.filter(({ from }) => from < end);
  return { findings: [...above, ...findings], conflictLines, model: preamble.model };
}

/** What a template's placeholder will hold is not known yet. */
function isAboutPlaceholder(chat: Chat, { code, from, to }: Finding): boolean {
  const isAboutValue = code === "bad-preamble" || code === "unknown-config" || code === "missing-attachment";
  return isAboutValue && placeholdersIn(sliceChat(chat, from, to)).length > 0;
}
