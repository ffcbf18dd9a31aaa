import { existsSync } from "node:fs";
import { fillTemplate } from "../../app/templates/fill.ts";
import { templateNamed } from "../../app/templates/list.ts";
import { strings } from "../../app/templates/strings.ts";
import { WrongUsage } from "./command.ts";
import { readStandardInput } from "./terminal/standard-input.ts";

/** The text that `path` starts with. Each input is `KEY=VALUE`, and the value `-` is read from stdin. */
export async function templateText(
  path: string,
  roots: readonly string[],
  name: string | undefined,
  inputs: readonly string[] = [],
): Promise<string> {
  if (name === undefined) throw new WrongUsage(strings.inputAlone);
  if (existsSync(path)) throw new WrongUsage(strings.exists(path));
  const template = templateNamed(roots, name);
  const names = template.inputs.map((input) => input.name);
  const values = new Map([["workspace", roots[0]]]);
  for (const input of inputs) {
    const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(input) ?? [];
    if (key === undefined) throw new WrongUsage(strings.notKeyValue(input));
    if (!names.includes(key)) throw new WrongUsage(strings.noSuchInput(name, key, names.join(", ") || "-"));
    values.set(key, value === "-" ? await readStandardInput() : value);
  }
  return fillTemplate(template, Object.fromEntries(values));
}
