// What models expect of a shell from other agents, and would otherwise misread in silence.

const AMPERSAND = /[^&|>]&(\s|\)|$)/;
const QUOTED = /'[^']*'|"[^"]*"|<<-?\s*['"]?(\w+).*?\n\s*\1\b/gs;
const ONLY_SETS_STATE = /^\s*(cd|export|source|\.) [^;&|\n]*$/;
const SEEKS_PROCESS = /(^|[\s;&|(])(p?kill|killall|ps|pgrep|lsof|fuser)(\s|$)/;
const PORT_TAKEN = /\bEADDRINUSE\b|address already in use/i;

/** For a command that has ended. `unseen` are the ids of the chat's background commands in other sandboxes. */
export function habitNotes(command: string, output: string, unseen: readonly number[]): string[] {
  const unquoted = command.replace(QUOTED, "_");
  const notes = [
    AMPERSAND.test(unquoted) &&
      !/\bwait\b/.test(unquoted) &&
      process.platform !== "win32" &&
      "What & left running was stopped. To keep it running, drop the & and pass background: true.",
    ONLY_SETS_STATE.test(command) &&
      "This does not carry over to the next call. Pass cwd, or join them with &&.",
    unseen.length > 0 &&
      (SEEKS_PROCESS.test(command) || PORT_TAKEN.test(output)) &&
      `Still running, and out of any command's sight and reach: background id ${unseen.join(", ")}. Use check_command with stop: true.`,
  ];
  return notes.filter((note) => note !== false);
}

/** Nobody means `120000` as seconds. */
export function inSeconds(time: number): number {
  return time >= 5000 && time % 1000 === 0 ? time / 1000 : time;
}
