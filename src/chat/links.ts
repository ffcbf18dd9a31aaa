import { codeTracker } from "./fences.ts";
import { decodeReferences, encodeReferences, reference } from "./references.ts";

/** A place in a user block that may name a file. */
export interface Link {
  readonly target: string;
  /** `prompt`: the file's bare text takes the link's place. `quoted`: a copy of the file may follow. */
  readonly kind: "file" | "prompt" | "quoted";
  /** False where it may be code or prose that only looks like a link: then a missing file is no error. */
  readonly certain: boolean;
  readonly start: number;
  readonly end: number;
  /** Where one escaped character makes it plain text. */
  readonly pivot: number;
}

const LINK =
  /\[([^[\]\n]{0,300})\]\((?:<([^<>\n]{1,1000})>|((?:[^()\n]|\([^()\n]{0,200}\)){1,1000}?))(?: +"[^"\n]{0,300}")?\)|Attached file at ([^\n]{1,1000})/g;
const NOT_A_FILE = /^(?:(?!file:)[a-z][a-z\d+.-]+:|www\.|\/\/|\\\\|#)/i;
const FILE_ENDING = /\.\w{2,5}(?:#[\w-]*)?$/;

/** `text` is a body with its references still encoded, so that an escaped link is none. */
export function findLinks(text: string): Link[] {
  if (!text.includes("](") && !text.includes("Attached file at ")) return [];
  const inCode = codeTracker(text);
  return [...text.matchAll(LINK)].flatMap((match): Link | [] => {
    const { 0: whole, 1: label, 2: bracketed, 3: bare, 4: announced, index: start } = match;
    const target = decodeReferences((bracketed ?? bare ?? announced ?? "").trim());
    const kind = label === undefined ? "quoted" : label.startsWith("MCP Prompt:") ? "prompt" : "file";
    const namesFile = kind === "prompt" || label === "#file" || FILE_ENDING.test(target);
    const isSubscript = /[\w\])]/.test(text[start - 1] ?? "");
    if (target === "" || NOT_A_FILE.test(target) || (isSubscript && !namesFile)) return [];
    const pivot = label === undefined ? start : start + label.length + "[]".length;
    const certain = namesFile && !isSubscript && !inCode(start);
    return { target, kind, certain, start, end: start + whole.length, pivot };
  });
}

/** Makes plain text of every link. */
export function escapeLinks(encoded: string): string {
  const links = findLinks(encoded);
  if (links.length === 0) return encoded;
  const starts = [0, ...links.map(({ pivot }) => pivot)];
  const parts = starts.map((start, index) => encoded.slice(start, starts[index + 1]));
  const escaped = parts.map((part, index) => (index === 0 ? part : reference(part) + part.slice(1))).join("");
  // A link that lay inside another shows only now. Escaping every opening ends that in one more pass.
  return findLinks(escaped).length === 0
    ? escaped
    : escaped.replace(/(?<=\])\(|A(?=ttached file at )/g, reference);
}

export function linkTo(target: string, label: string): string {
  const spelled = encodeReferences(target, /[<>\n]|^\s|\s$/g);
  return `[${label.replace(/[[\]\p{Cc}<&]/gu, " ").slice(0, 300)}](${/[\s()]/.test(spelled) ? `<${spelled}>` : spelled})`;
}
