import { applyEdits, createScanner, type Edit, type Node } from "jsonc-parser";
import { keyOf, lacksBraces, parseObject, withBraces } from "./jsonc.ts";

/**
 * Sets the value at `path`, or removes it when undefined, and keeps every other byte. The library's own
 * `modify` reformats neighbouring lines and drops the comments above a removed property.
 */
export function withValue(text: string, file: string, path: readonly string[], value: unknown): string {
  const tree = parseObject(withBraces(text), file);
  if (!lacksBraces(text)) {
    const edited = applyEdits(text, editsIn(text, tree, path, value));
    // A key that was written twice would come back to light.
    return value === undefined && edited !== text ? withValue(edited, file, path, value) : edited;
  }
  if (tree.children?.length) return withValue(withBraces(text), file, path, value).slice(1, -2);
  const eol = lineEnd(text);
  return withValue(`${text}${/(^|\n)$/.test(text) ? "" : eol}{}${eol}`, file, path, value);
}

/** `value` inside objects named by `path`. */
function nested(path: readonly string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

function editsIn(text: string, object: Node, [key, ...rest]: readonly string[], value: unknown): Edit[] {
  const property = object.children?.findLast((child) => keyOf(child) === key);
  const old = property?.children?.[1];
  if (old?.type === "object" && rest.length > 0) return editsIn(text, old, rest, value);
  if (value === undefined) return property && rest.length === 0 ? removal(text, object, property) : [];
  if (!property || !old) return insertion(text, object, JSON.stringify(key), nested(rest, value));
  const content = printed(text, nested(rest, value), indentAt(text, property.offset));
  return [{ offset: old.offset, length: old.length, content }];
}

function insertion(text: string, object: Node, key: string, value: unknown): Edit[] {
  const eol = lineEnd(text);
  const close = endOf(object) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, object.offset);
  const last = object.children?.at(-1);
  const onOwnLine = last && text.slice(object.offset, close).includes("\n");
  const indent = onOwnLine ? indentAt(text, last.offset) : outer + indentUnit(text);
  const trailingComma = last && commaAfter(text, last) !== undefined;
  const closing = text.slice(at, close).includes("\n") ? "" : eol + outer;
  const content = `${eol}${indent}${key}: ${printed(text, value, indent)}${trailingComma ? "," : ""}${closing}`;
  const comma = last && !trailingComma ? [{ offset: endOf(last), length: 0, content: "," }] : [];
  return [...comma, { offset: at, length: 0, content }];
}

function removal(text: string, object: Node, property: Node): Edit[] {
  const previous = object.children?.[object.children.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const end = endOf(property);
  const lineStart = text.lastIndexOf("\n", property.offset);
  const fillsLines = !text.slice(lineStart + 1, property.offset).trim() && /^,?\r?\n/.test(text.slice(end));
  const offset = fillsLines ? lineStart - (text[lineStart - 1] === "\r" ? 1 : 0) : property.offset;
  return [
    { offset, length: end - offset, content: "" },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: "" }]),
  ];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function printed(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnd(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

const endOf = (node: Node): number => node.offset + node.length;
const lineEnd = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
