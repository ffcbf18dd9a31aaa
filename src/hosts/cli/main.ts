import { version } from "../../../package.json";
import { Failure, SettingsFailure } from "../../common/failure.ts";
import { setLanguage } from "../../common/language.ts";
import { visible } from "../../common/visible.ts";
import { type Command, EXIT } from "./command.ts";
import { terminalLocale } from "./host.ts";

const COMMANDS = {
  run: () => import("./commands/run.ts"),
  show: () => import("./commands/show.ts"),
  request: () => import("./commands/request.ts"),
  compact: () => import("./commands/compact.ts"),
  handoff: () => import("./commands/handoff.ts"),
  changes: () => import("./commands/changes.ts"),
  rewind: () => import("./commands/rewind.ts"),
  branch: () => import("./commands/branch.ts"),
  check: () => import("./commands/check.ts"),
  replay: () => import("./commands/replay.ts"),
  list: () => import("./commands/list.ts"),
  search: () => import("./commands/search.ts"),
  export: () => import("./commands/export.ts"),
  history: () => import("./commands/history.ts"),
  login: () => import("./commands/login.ts"),
  config: () => import("./commands/config.ts"),
  models: () => import("./commands/models.ts"),
  mcp: () => import("./commands/mcp.ts"),
  skills: () => import("./commands/skills.ts"),
  explain: () => import("./commands/explain.ts"),
  permissions: () => import("./commands/permissions.ts"),
  demo: () => import("./commands/demo.ts"),
} satisfies Record<string, () => Promise<{ command: Command }>>;

type CommandName = keyof typeof COMMANDS;

function isCommand(name: string | undefined): name is CommandName {
  return name !== undefined && Object.hasOwn(COMMANDS, name);
}

async function main(args: string[]): Promise<number> {
  const [first, ...rest] = args;
  const options = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  if (first === "--version" || first === "-v") {
    process.stdout.write(`${version}\n`);
    return EXIT.done;
  }
  if ((first === "help" && (rest.length === 0 || isCommand(rest[0]))) || options.some(isHelpFlag)) {
    const { showHelp } = await import("./help.ts");
    return showHelp(args.slice(0, 2).find(isCommand));
  }
  if (isCommand(first)) return (await COMMANDS[first]()).command(rest);
  return (await import("./commands/talk.ts")).command(args);
}

function isHelpFlag(argument: string): boolean {
  return argument === "--help" || argument === "-h";
}

function explain(error: unknown): number {
  const expected = error instanceof Failure;
  const text = expected ? error.message : `${error instanceof Error ? error.stack : error}`;
  process.stderr.write(`chatmd: ${visible(text)}\n`);
  return error instanceof SettingsFailure ? EXIT.usage : EXIT.failed;
}

setLanguage(terminalLocale());
void main(process.argv.slice(2))
  .catch(explain)
  .then((code) => {
    process.exitCode = code;
  });
