import { nearestName } from "../../chat/lint/spelling.ts";
import { SettingsFailure } from "../../common/failure.ts";
import { currentLanguage } from "../../common/language.ts";
import { shellWord } from "../../common/shell-word.ts";
import { BadArgument, EXIT, type Option, type Translation, type Usage, type WrongUsage } from "./command.ts";
import { COMMANDS, type CommandName, isCommand } from "./commands.ts";
import { helpStrings as strings } from "./help-strings.ts";
import { tryChosenLanguage } from "./host.ts";
import { strings as cliStrings } from "./strings.ts";
import { print } from "./terminal/output.ts";

type Row = readonly [term: string, meaning: string];

const TERM_WIDTH = 28;

export async function helpOrRefuse(name: CommandName, bad: BadArgument | WrongUsage): Promise<number> {
  const refusal = (sentences: string[]): SettingsFailure =>
    new SettingsFailure(strings.sentences([...sentences, strings.see(commandLine(name))]));
  if (!(bad instanceof BadArgument)) throw refusal([bad.message]);
  tryChosenLanguage();
  if (bad.argument !== "--help" && bad.argument !== "-h")
    throw refusal(complaint(bad, (await COMMANDS[name]()).usage));
  print(`${await helpOf(name)}\n`);
  return EXIT.done;
}

/** A mistyped command must not go to a model as a question. */
export function refuseMistypedCommand(words: readonly string[]): void {
  const names = [...Object.keys(COMMANDS).filter(isCommand), "--help", "--version"];
  const meant = nearestName(words[0] ?? "", names);
  if (!meant) return;
  tryChosenLanguage();
  throw new SettingsFailure(strings.noCommand(words.map((word) => shellWord(word)).join(" "), meant));
}

/** That of talking is the overview. */
export async function helpOf(name: CommandName): Promise<string> {
  const usage: Usage = (await COMMANDS[name]()).usage;
  const options = Object.entries(usage.options).map(optionRow);
  const actions = Object.entries(usage.actions ?? {}).map(([term, words]): Row => [term, inLanguage(words)]);
  const parts =
    name === "talk"
      ? [
          strings.about,
          section(strings.commands, await commandRows()),
          section(strings.talkOptions, options),
          strings.closing,
        ]
      : [
          strings.usage(`${commandLine(name, usage)} ${strings.anyOptions}`),
          inLanguage(usage.summary),
          usage.details && inLanguage(usage.details),
          section(strings.actions, actions),
          section(strings.options, options),
          usage.examples && [strings.examples, ...usage.examples].join("\n  "),
        ];
  return parts.filter(Boolean).join("\n\n");
}

function complaint({ fault, argument, value, option }: BadArgument, usage: Usage): string[] {
  switch (fault) {
    case "unknownOption": {
      const meant = nearestName(argument, Object.keys(usage.options));
      const advice = meant ? [strings.meant(meant)] : usage.operands ? [strings.afterDashes] : [];
      return [strings.unknownOption(argument), ...advice];
    }
    case "needsValue":
      return [strings.needsValue(argument, valueName(option))];
    case "takesNoValue":
      return [strings.takesNoValue(argument)];
    case "notAChoice":
      return [cliStrings.notOneOf(argument, value, option?.choices?.join(", ") ?? "")];
    case "stray":
      return [strings.stray(argument), ...(usage.options.message ? [strings.messageGoes] : [])];
  }
}

function commandRows(): Promise<Row[]> {
  return Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]): Promise<Row> => {
      const { usage } = await load();
      return [commandLine(name, usage), inLanguage(usage.summary)];
    }),
  );
}

function optionRow([name, option]: [string, Option]): Row {
  const term = `${option.short ? `-${option.short}, ` : ""}--${name} ${valueName(option)}`;
  return [term.trimEnd(), inLanguage(option.help) + (option.multiple ? strings.repeatable : "")];
}

function valueName(option: Option | undefined): string {
  return option?.choices?.join("|") ?? option?.value ?? "";
}

function commandLine(name: string, usage?: Usage): string {
  return ["chatmd", name !== "talk" && name, usage?.operands].filter(Boolean).join(" ");
}

/** A term too long for its column stands on a line of its own. */
function section(heading: string, rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([{ length }]) => (length > TERM_WIDTH ? 0 : length)));
  const lines = rows.flatMap(([term, meaning]) =>
    term.length > width ? [term, `${" ".repeat(width)}  ${meaning}`] : `${term.padEnd(width)}  ${meaning}`,
  );
  return rows.length > 0 ? [heading, ...lines].join("\n  ") : "";
}

function inLanguage([en, zhCN]: Translation): string {
  return currentLanguage() === "en" ? en : zhCN;
}
