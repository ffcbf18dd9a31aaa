import { NOTED_FILES } from "../../agent/perform-call.ts";
import type { Edit } from "../../chat/edit.ts";
import { formatNote, splitNotes } from "../../chat/notes.ts";
import { blockStart, type Chat } from "../../chat/parse.ts";
import { lastTurn, turnsOf } from "../../chat/turns.ts";
import { pointAt } from "../branches/point.ts";

/** Not `^`, which also matches after a U+2028 in the result's own text. */
const AUDIT_NOTE = /(?<=[\r\n])<!-- chatmd (?:.* )?ms=.*-->/;

/** The edit that adds these files to a step's audit note, unless the note has them all. */
export type NoteFiles = (chat: Chat, files: readonly string[]) => Edit | undefined;

/** For the step whose result comes next in `seen`. It throws a `Failure` once that reply has been edited. */
export function noteOfNextResult(seen: Chat): NoteFiles {
  const turn = lastTurn(seen);
  if (!turn) return () => undefined;
  const findReply = pointAt(seen, turn.block);
  const position = turn.results.length;
  return (chat, found) => {
    const result = turnsOf(chat.blocks.slice(findReply(chat)))[0]?.results[position];
    const line = result && AUDIT_NOTE.exec(result.raw);
    if (!line) return undefined;
    const { note } = splitNotes(line[0]);
    const named = Array.isArray(note.files) ? note.files : [];
    const files = [...new Set([...named, ...found])].slice(0, NOTED_FILES);
    if (files.length === named.length) return undefined;
    const from = blockStart(chat, chat.blocks.indexOf(result)) + line.index;
    return { from, to: from + line[0].length, insert: formatNote({ ...note, files }) };
  };
}
