import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { appendBlock } from "../../chat/blocks.ts";
import { bodyOf, guardBodyStart, tidy } from "../../chat/body.ts";
import { applyEdit } from "../../chat/edit.ts";
import { escapeLinks, findLinks, type Link, linkTo } from "../../chat/links.ts";
import { blockMarker, unescapeMarkers } from "../../chat/markers.ts";
import { formatNote } from "../../chat/notes.ts";
import { type Block, parseChat, textOfChat } from "../../chat/parse.ts";
import { readHead, setPreambleValue } from "../../chat/preamble.ts";
import { decodeReferences, encodeReferences, reference } from "../../chat/references.ts";
import { SettingsFailure } from "../../common/failure.ts";
import { resolveLink } from "../../common/paths.ts";
import { checkChatSize } from "../../storage/chat-file.ts";
import { withoutKeys } from "../../tools/workspace-keys.ts";
import { invokedName } from "../skills/invocations.ts";
import { type Template, takesValues } from "./list.ts";
import { placeholdersIn, substitute, type Values } from "./placeholders.ts";
import { strings } from "./strings.ts";

/** Holds the place of one of the template's own links. No encoded text has this character. */
const OWN_LINK = "\0";

/**
 * The text of a new chat, which ends in a user block. Values stay text, whatever they hold. A blank one
 * counts as absent, and a required one that is absent is a `SettingsFailure`.
 */
export function fillTemplate(
  template: Template,
  given: Readonly<Record<string, string | undefined>>,
): string {
  const values: Values = new Map(
    Object.entries(given).flatMap(([name, value]) =>
      value?.trim() ? [[name, withoutKeys(value).replaceAll("\r\n", "\n")]] : [],
    ),
  );
  const missing = template.inputs.filter(({ name, fallback }) => fallback === undefined && !values.has(name));
  if (missing.length > 0)
    throw new SettingsFailure(strings.missing(template.name, missing.map(({ name }) => name).join(", ")));
  const { head, blocks } = template.chat;
  const placeholders = placeholdersIn(textOfChat(template.chat));
  checkChatSize(
    template.path,
    placeholders.reduce((size, { name }) => size + (values.get(name)?.length ?? 0), 0),
  );
  const filled = blocks.map((block) =>
    takesValues(block) ? fillBlock(block, values, dirname(template.path)) : block.raw,
  );
  const text = fillHead(head, values) + filled.join("");
  if (blocks.at(-1)?.role === "user") return text.replace(/\n\n$/, "\n");
  return applyEdit(text, appendBlock(parseChat(text), "user"));
}

function fillHead(head: string, values: Values): string {
  const lines = head.split(/(?<=\n|\r(?!\n))/);
  for (const { key, value, line } of readHead(head).entries) {
    if (!value.includes("{{")) continue;
    // With the space, a selection does not stand alone on its line, and so gets no fence.
    const filled = substitute(` ${value}`, values)
      .replace(/\p{Cc}/gu, " ")
      .toWellFormed()
      .trim();
    lines[line - 1] = `${setPreambleValue("", key, filled).insert.trimEnd()}\n`;
  }
  return lines.join("");
}

function fillBlock(block: Block, values: Values, folder: string): string {
  const { text: stored, exact } = bodyOf(block);
  const text = unescapeMarkers(exact ? stored : tidy(stored));
  const links = findLinks(text).filter(
    ({ start, end }) => placeholdersIn(text.slice(start, end)).length === 0,
  );
  const between = [0, ...links.map(({ end }) => end)].map((from, index) =>
    encodeReferences(substitute(decodeReferences(text.slice(from, links[index]?.start)), values)),
  );
  const own = links.map((link) => rebased(text, link, folder));
  const pieces = escapeLinks(between.join(OWN_LINK)).split(OWN_LINK);
  const joined = pieces.map((piece, index) => piece + (own[index] ?? "")).join("");
  const targets = own.flatMap(findLinks).map(({ target }) => target);
  const linked = findLinks(joined).every(({ target }) => targets.includes(target))
    ? joined
    : escapeLinks(joined);
  // Only the template's own first word may invoke a skill.
  const invokes = invokedName(text)?.includes("{{") === false;
  const trimmed = exact ? linked : linked.trimEnd();
  const body = guardBodyStart(invokes ? trimmed : trimmed.replace(/(?<=^\s*)\//, reference));
  const note = tidy(body) === body ? "" : `\n${formatNote({ exact: true })}`;
  return `${blockMarker(block.role)}${body}${note}\n\n`;
}

/** A link is relative to its chat, and the new chat lies elsewhere. */
function rebased(text: string, { target, kind, start, end, pivot }: Link, folder: string): string {
  const path = resolveLink(folder, target);
  if (!existsSync(path)) return text.slice(start, end);
  return linkTo(path, kind === "quoted" ? basename(path) : text.slice(start + 1, pivot - 1));
}
