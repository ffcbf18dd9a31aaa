// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file removes
import { stripVTControlCharacters } from "node:util";

/** What the next chunk may complete: the start of an escape sequence, or the CR of a CRLF. */
const UNFINISHED = /(\x1b(\[[0-?]{0,64}|\][^\x07\x1b\n]{0,2000}\x1b?|[()])?|\r{1,8})$/;
const LONGEST_UNFINISHED = 2003;
/** Window titles and links, which Node 20 leaves in when they hold a space or other letters than English. */
const TERMINAL_COMMAND = /\x1b\][^\x07\x1b\n]{0,2000}(\x07|\x1b\\)/g;
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const CONTROL_RUNS = /[\0-\x08\x0b-\x1f\x7f-\x9f]+/g;

interface Cleaner {
  write(chunk: string): string;
  end(): string;
}

/** Turns what was meant for a terminal into plain text, wherever the chunks happen to be cut. */
export function createCleaner(): Cleaner {
  let held = "";
  return {
    write(chunk): string {
      const text = held + chunk;
      held = UNFINISHED.exec(text.slice(-LONGEST_UNFINISHED))?.[0] ?? "";
      return plainText(text.slice(0, text.length - held.length));
    },
    end: () => plainText(held),
  };
}

/** For a whole text. In a terminal, its control characters would act. */
export function plainText(text: string): string {
  if (!CONTROL.test(text)) return text;
  return stripVTControlCharacters(text.replace(TERMINAL_COMMAND, ""))
    .replace(/\r{1,8}\n?/g, "\n")
    .replace(/[\x07\x08]/g, "")
    .replace(CONTROL_RUNS, "\ufffd");
}
