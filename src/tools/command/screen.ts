import { messageOf } from "../../common/failure.ts";
import { oneAtATime } from "../../common/one-at-a-time.ts";
import type { Monitor } from "../sandbox/monitor.ts";
import { MASK, masked, maskFile, unfinishedSecretAt } from "./mask.ts";

/** Holds a sandboxed command's output until a later look at the disk has shown what the command could read. */
interface Screen {
  add(text: string): void;
  /** Passes on what has come so far. */
  flush(): Promise<void>;
  /** The last flush. */
  end(): Promise<void>;
  /** Says what was kept back, and why. */
  note(): string | undefined;
}

interface ScreenedCommand {
  pass(text: string): void;
  /** Called when the command could read a file of the user's. No output passes after that. */
  stop(): void;
  logs(): string[];
  /** While the chat waits for another command, a new file may be a fixture that is gone by its end. */
  chatIsWaiting(): boolean;
}

/** Long enough for a quick command to need only the look at its end. */
const SHORTEST_WAIT_MS = 30;
/** So that looking takes a tenth of the time at most, however large the workspace. */
const WAIT_PER_LOOK = 10;
/** More output forces a look: about what comes in the time of one. What is held longer outlives V8's young generation. */
const HELD_CHARACTERS = { perLookMs: 1_000_000, most: 20_000_000 };
const WATCH_AFTER_MS = 100;

export function createScreen(monitor: Monitor, command: ScreenedCommand): Screen {
  const { pass, stop, logs, chatIsWaiting } = command;
  const inTurn = oneAtATime();
  let state: "open" | "ended" | "shut" = "open";
  let note: string | undefined;
  let held: string[] = [];
  let heldCharacters = 0;
  let lookMs = 1;
  let timer: NodeJS.Timeout | undefined;
  let queued: Promise<void> | undefined;
  let unwatch: (() => void) | undefined;
  const watchTimer = setTimeout(() => {
    unwatch = monitor.watch(flush);
  }, WATCH_AFTER_MS);

  function shut(why: string): void {
    state = "shut";
    note = `Sandbox: ${why}`;
    stop();
  }

  async function lookAndPass(isLast: boolean): Promise<void> {
    const chunks = held;
    held = [];
    heldCharacters = 0;
    const began = performance.now();
    const { secrets, replaced, created } = await monitor.look();
    lookMs = performance.now() - began;
    const usersFile = replaced ?? (chatIsWaiting() ? undefined : created);
    if (usersFile !== undefined && state === "open")
      shut(
        `The sensitive file ${usersFile} was created or replaced while this ran, so it was no longer hidden. The command cannot go on, and its latest output is withheld. Start it again if it is still needed, which hides the file anew. If it makes that file itself, run it in the foreground. If it needs the user's file, pass leave_sandbox: true.`,
      );
    if (state === "shut" && isLast) for (const log of logs()) maskFile(log, secrets);
    if (state === "shut") return;
    if (secrets.length === 0) return chunks.forEach(pass);
    const text = chunks.join("");
    const harmless = masked(text, secrets);
    if (harmless !== text)
      note = `Sandbox: ${MASK} stands for content of a sensitive file that appeared while this ran.`;
    const end = isLast ? harmless.length : unfinishedSecretAt(harmless, secrets);
    held.unshift(harmless.slice(end));
    pass(harmless.slice(0, end));
  }

  function look(isLast: boolean): Promise<void> {
    return inTurn(async () => {
      clearTimeout(timer);
      timer = undefined;
      queued = undefined;
      if (state === "ended") return;
      await lookAndPass(isLast).catch((error: unknown) =>
        shut(`The output is withheld, since the look for sensitive files failed: ${messageOf(error)}`),
      );
      if (isLast) state = "ended";
    });
  }

  function flush(): Promise<void> {
    queued ??= look(false);
    return queued;
  }

  return {
    add(text): void {
      if (state !== "open") return;
      held.push(text);
      heldCharacters += text.length;
      if (heldCharacters > Math.min(HELD_CHARACTERS.perLookMs * lookMs, HELD_CHARACTERS.most)) void flush();
      else timer ??= setTimeout(flush, Math.max(SHORTEST_WAIT_MS, WAIT_PER_LOOK * lookMs));
    },
    flush,
    end(): Promise<void> {
      clearTimeout(watchTimer);
      unwatch?.();
      return look(true);
    },
    note: () => note,
  };
}
