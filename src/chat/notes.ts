import { type Json, type JsonObject, parseJson, unicodeEscape } from "../common/json.ts";

/** The fields of a block's notes. They come from the file, so none of them is trusted or typed. */
export type Note = JsonObject;

const NOTE_LINE = /(?:^|\r\n|\n|\r)<!-- chatmd ([^\r\n]{0,20000}?) ?-->[^\S\r\n]*(?=[\r\n]|$)/g;
const FIELD = /(\w+)(?:=("(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",?)*\]|\S+))?/g;

export function formatNote(note: Note): string {
  const fields = Object.entries(note).flatMap(([key, value]) => {
    if (value === undefined) return [];
    return value === true ? key : `${key}=${formatField(value)}`;
  });
  return `<!-- chatmd ${fields.join(" ")} -->`;
}

/** With its line end, or nothing for a note with no fields. */
export function noteLine(note: Note): string {
  return Object.values(note).some((value) => value !== undefined) ? `${formatNote(note)}\n` : "";
}

function formatField(value: Json): string {
  if (typeof value === "string" && /^[\w.:/@+-]+$/.test(value) && parseJson(value) === undefined)
    return value;
  // A raw `>` could end the comment.
  return JSON.stringify(value).replace(/[>\x7f-\x9f\u2028\u2029]/g, unicodeEscape);
}

interface NotedText {
  /** Up to the line end before the first note; all of the text when it has none. */
  readonly above: string;
  /** The rest, less its notes. */
  readonly below: string;
  readonly note: Note;
  /** The length of what follows the last note, from its line end on. */
  readonly trailing: number;
}

const NO_NOTE: Note = {};

export function hasNote(text: string): boolean {
  return text.includes("<!-- chatmd ");
}

export function splitNotes(text: string): NotedText {
  const lines = hasNote(text) ? [...text.matchAll(NOTE_LINE)] : [];
  const last = lines.at(-1);
  if (!lines[0] || !last) return { above: text, below: "", note: NO_NOTE, trailing: 0 };
  const fields = lines.flatMap(([, spelled = ""]) => [...spelled.matchAll(FIELD)]);
  return {
    above: text.slice(0, lines[0].index),
    below: text.slice(lines[0].index).replace(NOTE_LINE, ""),
    trailing: text.length - last.index - last[0].length,
    note: Object.fromEntries(fields.map(([, key, value]) => [key, readField(value)])),
  };
}

function readField(spelled: string | undefined): Json {
  if (spelled === undefined) return true;
  return /^(?:["[\d-]|true$|false$)/.test(spelled) ? (parseJson(spelled) ?? spelled) : spelled;
}
