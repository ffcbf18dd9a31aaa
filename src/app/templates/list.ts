import { readdirSync } from "node:fs";
import { join } from "node:path";
import { nextStep } from "../../chat/next-step.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { readHead } from "../../chat/preamble.ts";
import { codeOf, Failure, messageOf, SettingsFailure } from "../../common/failure.ts";
import { readFrontMatter } from "../../common/front-matter.ts";
import { realPath } from "../../storage/real-path.ts";
import { readSmallText } from "../../storage/small-text.ts";
import { strings as storageStrings } from "../../storage/strings.ts";
import { linkRefusal } from "../../tools/skills/places.ts";
import { readChat } from "../chat-settings.ts";
import { templateFolders } from "./folders.ts";
import { placeholdersIn, type TemplateInput } from "./placeholders.ts";
import { strings } from "./strings.ts";

export interface Template {
  readonly name: string;
  readonly description: string;
  readonly path: string;
  /** In order of appearance. A host knows `selection`, `file` and `workspace` itself, and asks for the rest. */
  readonly inputs: readonly TemplateInput[];
  readonly chat: Chat;
}

interface FoundTemplates {
  /** The workspace's, the user's, then the built-in ones. Of two with one name, the first counts. */
  readonly templates: readonly Template[];
  readonly problems: readonly { readonly name: string; readonly path: string; readonly message: string }[];
}

const ENDING = /\.chat\.md$/i;

export function listTemplates(roots: readonly string[]): FoundTemplates {
  const templates: Template[] = [];
  const problems = [];
  const taken = new Set<string>();
  for (const [folder, source] of templateFolders(roots)) {
    for (const fileName of namesIn(folder)) {
      const name = fileName.replace(ENDING, "");
      const path = join(folder, fileName);
      if (name === fileName || name.startsWith(".") || taken.has(name.toLowerCase())) continue;
      taken.add(name.toLowerCase());
      try {
        if (source === "workspace" && linkRefusal(realPath(path), source, roots))
          throw new Failure(strings.unsafeLink);
        templates.push({ name, path, ...readTemplate(readSmallText(path)) });
      } catch (error) {
        problems.push({ name, path, message: messageOf(error) });
      }
    }
  }
  return { templates, problems };
}

export function templateNamed(roots: readonly string[], name: string): Template {
  const { templates, problems } = listTemplates(roots);
  const isIt = (found: { name: string }): boolean => found.name.toLowerCase() === name.toLowerCase();
  const template = templates.find(isIt);
  if (template) return template;
  const problem = problems.find(isIt);
  const known = templates.map((found) => found.name).join(", ");
  throw new SettingsFailure(problem ? `${problem.path}: ${problem.message}` : strings.unknown(name, known));
}

/** Replies and results are a record, and nothing is filled into them. */
export function takesValues({ role }: Block): boolean {
  return role === "user" || role === "system";
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw new Failure(storageStrings.cannotUse(folder, messageOf(error)));
  }
}

function readTemplate(text: string): Pick<Template, "description" | "inputs" | "chat"> {
  const document = readFrontMatter(text);
  const chat = readChat((document?.body ?? text).trimStart());
  if (nextStep(chat, false).kind === "call") throw new Failure(strings.endsInCall);
  const fillable = [
    ...readHead(chat.head).entries.map(({ value }) => value),
    ...chat.blocks.filter(takesValues).map(({ raw }) => raw),
  ];
  const inputs = new Map<string, TemplateInput>();
  for (const input of fillable.flatMap(placeholdersIn))
    if (!inputs.has(input.name) || input.fallback === undefined) inputs.set(input.name, input);
  return { description: document?.fields.get("description") ?? "", inputs: [...inputs.values()], chat };
}
