import { version } from "../../../package.json";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure, SettingsFailure } from "../../common/failure.ts";
import { setLanguage } from "../../common/language.ts";
import { visible } from "../../common/visible.ts";
import { BadArgument, EXIT, WrongUsage } from "./command.ts";
import { COMMANDS, isCommand } from "./commands.ts";
import { terminalLocale } from "./host.ts";

/** Resolves to the exit code. */
export function main(args: string[]): Promise<number> {
  setLanguage(terminalLocale());
  return dispatch(args).catch(reportFailure);
}

async function dispatch(args: string[]): Promise<number> {
  const [first, ...rest] = args;
  if (first === "--version" || first === "-v") {
    process.stdout.write(`${version}\n`);
    return EXIT.done;
  }
  if (first === "help" && (rest.length === 0 || isCommand(rest[0]))) return dispatch([...rest, "--help"]);
  const name = isCommand(first) ? first : "talk";
  if (name === "talk" && looksLikeCommand(args)) (await import("./help.ts")).refuseMistypedCommand(args);
  try {
    return await (await COMMANDS[name]()).command(name === "talk" ? args : rest);
  } catch (error) {
    if (!(error instanceof BadArgument || error instanceof WrongUsage)) throw error;
    return (await import("./help.ts")).helpOrRefuse(name, error);
  }
}

/** As opposed to a sentence that was left unquoted. */
function looksLikeCommand([first = "", second = "", ...more]: readonly string[]): boolean {
  return /^[a-z]+$/.test(first) && (more.length === 0 || isChatPath(second));
}

function reportFailure(error: unknown): number {
  const expected = error instanceof Failure;
  const text = expected ? error.message : `${error instanceof Error ? error.stack : error}`;
  process.stderr.write(`chatmd: ${visible(text)}\n`);
  return error instanceof SettingsFailure ? EXIT.usage : EXIT.failed;
}
