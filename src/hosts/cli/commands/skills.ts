import { peekSettings } from "../../../app/settings/load.ts";
import { listSkills } from "../../../app/skills/selection.ts";
import { strings as skillStrings } from "../../../app/skills/strings.ts";
import { userSkillsFolder } from "../../../tools/skills/places.ts";
import { type Command, EXIT, JSON_FLAG, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { printJson, printTable, tell } from "../output.ts";
import { strings } from "../strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { ...ROOT_FLAG, ...JSON_FLAG });
  if (positionals[0] !== undefined) throw usageError(strings.unexpected(positionals[0]));
  const host = terminalHost(values.root);
  // Reading the settings sets the language.
  peekSettings(host);
  const { skills, problems } = listSkills(host);
  if (values.json) {
    printJson({ skills: skills.map(({ title, ...skill }) => skill), problems });
    return EXIT.done;
  }
  printTable(skills.map(({ name, source, description }) => [name, source, description]));
  for (const { path, message } of problems) tell(skillStrings.skipped(path, message), "warning");
  if (skills.length === 0) tell(skillStrings.none(userSkillsFolder()), "dim");
  return EXIT.done;
};
