import type { ResultContent } from "../common/content.ts";
import { Failure } from "../common/failure.ts";
import { sha256 } from "../common/hash.ts";
import { escapeRegExp } from "../common/regexp.ts";
import { hasVariable } from "../config/variables.ts";
import { type NamedValue, possibleSecrets } from "../net/headers.ts";

/** Each spelling of a key, with the mark that the model gets in its place. */
export type Marks = ReadonlyMap<string, string>;

/** Unlike `${NAME}`, nobody means to write this, so a call that holds one can be stopped. */
const MARK = /\[hidden key [\da-f]{6}\]/g;
const SURE_NAME = /(token|secret|pass(word|wd|phrase)?|pwd|api.?key|authorization|cookie)$/i;
const PLACE_NAME = /(path|file|dir|folder|ur[il]|endpoint)$/i;
const FILE_NAME = /\.[a-z]{2,4}$/;
const LONG_RUN = /(?=[a-z]{0,11}\d)[a-z\d]{12}|[a-z]{20}/i;
const MIXED = /\d[a-z]\D*\d+[a-z]/i;
/** As in a model's name, which mixes letters and digits too. */
const TWO_WORDS = /\b[a-z]{5,}\b.*\b[a-z]{5,}\b/;
/** A key in base64 may begin with a slash too. */
const PATH = /^(\.\.?|~|[A-Z]:|\/(home|Users|root|etc|var|run|opt|usr|tmp|mnt|srv|app|workspaces?))[\\/]/;
/** Other tools' ways to name the variable that holds a key. */
const VARIABLE = /^((\$|%|env:|process\.env\.)[A-Z]+_[A-Z\d_]+%?|[A-Z_]+_(KEY|TOKEN)|\{\{.*\}\})$/;
/** What a sample config has for a key. The model must be able to say that it was never filled in. */
const SAMPLE = /(?<![a-z\d])(your|YOUR)[ _-]|^<.*>$|^\$[A-Z_]+$/;
/** A shorter password, such as `postgres`, may also be a word of the data. */
const LONG_KEY = 16;

/** For those of the values that are surely keys. The others may be words, names or paths that the model needs. */
export function marksFor(values: readonly NamedValue[]): Marks {
  const keys = possibleSecrets(values).filter(isSurelyKey);
  return new Map(
    keys.flatMap(([name, value]) =>
      spellingsOf(value).map((spelling) => {
        // A password could be guessed from its digest.
        const digest = sha256(value.length >= LONG_KEY ? spelling : name + spelling.length);
        return [spelling, `[hidden key ${digest.slice(0, 6)}]`];
      }),
    ),
  );
}

export function spellingsOf(value: string): string[] {
  return [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)];
}

export function withMarks(text: string, marks: Marks): string {
  // One may hold another, and would be left half shown.
  const found = [...marks.keys()].filter((key) => text.includes(key)).sort((a, b) => b.length - a.length);
  if (found.length === 0) return text;
  return text.replace(new RegExp(found.map(escapeRegExp).join("|"), "g"), (key) => marks.get(key) ?? "");
}

export function contentWithMarks(part: ResultContent, marks: Marks): ResultContent {
  return part.type === "text" ? { ...part, text: withMarks(part.text, marks) } : part;
}

/** Puts back the keys that `fileText` holds, so that an edit keeps them and none gets into another file. */
export function withKeysOf(fileText: string, text: string, marks: Marks): string {
  return text.replace(MARK, (mark) => {
    const keys = [...marks.keys()].filter((key) => marks.get(key) === mark && fileText.includes(key));
    const [meant, ...others] = fileText.includes(mark) ? [mark, ...keys] : keys;
    if (meant === undefined || others.length > 0) throw markRefusal(mark);
    return meant;
  });
}

export function refuseMarks(text: string): void {
  // A command or a pattern may have escaped its brackets.
  const [words] = /hidden key [\da-f]{6}(?=\\*\])/.exec(text) ?? [];
  if (words) throw markRefusal(`[${words}]`);
}

function markRefusal(mark: string): Failure {
  return new Failure(
    `${mark} only stands for a key that you are not shown, and would be taken as it is, so nothing was done. ` +
      "Leave the key where it is and change only the text around it, or ask the user to put it in.",
  );
}

/** `PROJECT_KEY` and `TOKEN_URL` name no secret, so under such a name the value must look like one. */
function isSurelyKey([name, value]: NamedValue): boolean {
  if (hasVariable(value) || [SAMPLE, VARIABLE, PATH].some((shape) => shape.test(value))) return false;
  const isLong = value.length >= LONG_KEY;
  if (SURE_NAME.test(name)) return isLong || (/[a-z]/i.test(value) && /[^a-z_-]/i.test(value));
  const looksRandom = LONG_RUN.test(value) || (MIXED.test(value) && !TWO_WORDS.test(value));
  return isLong && looksRandom && !PLACE_NAME.test(name) && !FILE_NAME.test(value);
}
