import { blockMarker, ROLES, type Role, SECTIONS, sectionMarker } from "../markers.ts";
import type { Finding } from "./finding.ts";
import { lineAt, quoteTracker, type Scan } from "./scan.ts";
import { nearestName } from "./spelling.ts";
import { strings } from "./strings.ts";

// Three percent signs are an escape. An input method may type the full-width signs.
const MARKER_LIKE =
  /^[^\S\n]{0,4}([#＃]{0,3})[^\S\n]{0,4}[%％](?: ?[%％])?[^\S\n]{0,4}([a-z]+(?:[ _-]exec[a-z]*|_[a-z_]+)?)(?![\w-])([:：]?)(.*)/gim;
const OTHER_NAMES: Readonly<Record<string, Role>> = {
  human: "user",
  ai: "assistant",
  tool_exec: "tool_execute",
  tool_result: "tool_execute",
};

/** A line that was meant as a marker is read as text, and so joins two turns. */
export function mistypedMarkers(scan: Scan, lineEnd: string): Finding[] {
  const { text, role, bodyStart } = scan;
  if (!/[%％]/.test(text.slice(bodyStart))) return [];
  const isQuoted = quoteTracker(scan);
  return [...text.matchAll(MARKER_LIKE)].flatMap((match): Finding | [] => {
    const { 0: line, 1: hashes = "", 2: name = "", 3: colon, 4: rest = "", index } = match;
    const marker = intendedMarker(name, role === "assistant" && hashes.length === 2)?.trimEnd();
    const words = rest.trim();
    // Such as the cell `# %% user data`, or the comment `% user`.
    const isCode = (words !== "" && !colon && !/\s.*\s/.test(words)) || !(hashes || line.includes("%%"));
    if (index < bodyStart || !marker || isCode || line.trimEnd().toLowerCase() === marker || isQuoted(index))
      return [];
    const to = words ? index + line.length - rest.trimStart().length : lineAt(text, index).to;
    const edit = { from: index, to, insert: words ? marker + lineEnd : marker };
    return {
      code: "mistyped-marker",
      severity: "error",
      ...lineAt(text, index),
      message: strings.mistypedMarker(marker),
      fix: { title: strings.changeTo(marker), edit },
    };
  });
}

function intendedMarker(name: string, maybeSection: boolean): string | undefined {
  const section = maybeSection ? nearestName(name, SECTIONS) : undefined;
  if (section) return sectionMarker(section);
  const word = name.toLowerCase();
  const role = Object.hasOwn(OTHER_NAMES, word) ? OTHER_NAMES[word] : nearestName(word, ROLES);
  // A plural names a cell of a Python script.
  return role && word !== `${role}s` ? blockMarker(role) : undefined;
}
