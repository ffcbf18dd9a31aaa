// The keyboard in raw mode. Readline gets only its keys, and never the terminal itself.
import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";

/** Lines that come closer together than this were pasted, or typed before the question was there. */
export const BURST_MS = 30;

const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const TEXT = /^[\t -~\xa0-\uffff]+$/;

export async function inRawMode<T>(read: () => Promise<T>): Promise<T> {
  const { stdin } = process;
  // A terminal that has closed fails each call, and the run must still end in good order.
  const giveUp = (): void => void stdin.destroy();
  stdin.on("error", giveUp);
  setRawMode(true);
  try {
    return await read();
  } finally {
    stdin.unpipe().pause();
    // On Windows, libuv drops the next typed line if raw mode ends before reading has.
    if (process.platform === "win32") await setTimeout(BURST_MS);
    setRawMode(false);
    stdin.off("error", giveUp);
  }
}

function setRawMode(isRaw: boolean): void {
  process.stdin.setRawMode(isRaw);
  process.stderr.write(isRaw ? MARK_PASTES.on : MARK_PASTES.off);
}

export async function discardTyped(): Promise<void> {
  process.stdin.resume();
  await setTimeout(BURST_MS);
  process.stdin.pause();
}

/**
 * Until the editor closes. Text that comes together is passed on in one piece: key by key, readline takes
 * quadratic time over a paste, or puts it at the line's end wherever the cursor is.
 */
export async function passKeys(editor: Interface, afterKeys: (endInEnter: boolean) => void): Promise<void> {
  const typed = process.stdin.pipe(new PassThrough());
  let text = "";
  let isPasting = false;
  let endInEnter = false;
  const passText = (): void => {
    if (text) editor.write(text);
    text = "";
  };
  emitKeypressEvents(typed);
  typed.on("keypress", (character: string | undefined, key: Key) => {
    const isLineBreak = key.name === "return" || key.name === "enter";
    endInEnter = isLineBreak && !key.meta && !isPasting;
    if (key.name?.startsWith("paste-")) isPasting = key.name === "paste-start";
    else if (character && TEXT.test(character) && (text || isPasting || key.name !== "tab"))
      text += character;
    else {
      passText();
      editor.write(character, isLineBreak ? { name: key.name } : key);
    }
  });
  typed.on("data", () => {
    passText();
    afterKeys(endInEnter);
  });
  editor.on("SIGTSTP", () => {
    setRawMode(false);
    // This returns after `fg`.
    process.kill(process.pid, "SIGTSTP");
    setRawMode(true);
    editor.prompt(true);
  });
  const close = (): void => editor.close();
  process.stdin.on("end", close).on("close", close);
  await new Promise<void>((resolve) =>
    editor.once("close", () => {
      typed.removeAllListeners("keypress");
      process.stdin.off("end", close).off("close", close);
      resolve();
    }),
  );
}
