import { listSkills } from "../../../app/skills/selection.ts";
import { strings as skillStrings } from "../../../app/skills/strings.ts";
import { userSkillsFolder } from "../../../tools/skills/places.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { printsJson, ROOT_FLAG } from "../flags.ts";
import { localizedHost } from "../host.ts";
import { printJson, printTable, tell } from "../terminal/output.ts";

export const usage = {
  summary: ["List the skills, and say why any was skipped", "列出技能，并说明其他技能被跳过的原因"],
  options: {
    ...ROOT_FLAG,
    json: printsJson('{"skills":[{"name","description","source","path","manual"}],"problems":[…]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values } = readArguments(args, usage);
  const { skills, problems } = listSkills(localizedHost(values.root));
  if (values.json) {
    printJson({ skills: skills.map(({ title, ...skill }) => skill), problems });
    return EXIT.done;
  }
  printTable(skills.map(({ name, source, description }) => [name, source, description]));
  for (const { path, message } of problems) tell(skillStrings.skipped(path, message), "warning");
  if (skills.length === 0) tell(skillStrings.none(userSkillsFolder()), "dim");
  return EXIT.done;
};
