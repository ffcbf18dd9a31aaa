import type { Host } from "../../app/host.ts";
import { createOwnChat } from "../../app/own-chats.ts";
import { fillTemplate } from "../../app/templates/fill.ts";
import { listTemplates, templateNamed } from "../../app/templates/list.ts";
import type { Choice } from "../../common/person.ts";
import { displayPath } from "../../tools/builtin/paths.ts";
import { lastEditor } from "./chat-documents.ts";
import { person, pick } from "./person.ts";
import { sendableSelection } from "./selection.ts";
import { strings } from "./strings.ts";

/** Asks for what the editor does not tell, and returns the new chat's path. Undefined when dismissed. */
export async function chatFromTemplate(host: Host, name?: string): Promise<string | undefined> {
  const roots = host.roots();
  const editor = lastEditor();
  const values: Record<string, string | undefined> = {
    workspace: roots[0],
    file: editor?.document.uri.scheme === "file" ? displayPath(roots, editor.document.fileName) : undefined,
    selection: undefined,
  };
  const known = Object.keys(values);
  const chosen = name ?? (await pick(strings.whichTemplate, templateChoices(roots), (it) => it))?.label;
  if (chosen === undefined) return undefined;
  const template = templateNamed(roots, chosen);
  if (editor && template.inputs.some(({ name }) => name === "selection"))
    values.selection = await sendableSelection(host, editor);
  for (const { name: input, fallback } of template.inputs) {
    if (known.includes(input) && (values[input] || fallback !== undefined)) continue;
    values[input] = await person.input(`${template.name} · ${input}`, { initial: fallback });
    if (values[input] === undefined) return undefined;
  }
  return createOwnChat(roots, fillTemplate(template, values));
}

/** One that cannot be used is listed with the reason, or its author would not know why it is missing. */
export function templateChoices(roots: readonly string[]): Choice[] {
  const { templates, problems } = listTemplates(roots);
  return [
    ...templates.map(({ name, description }) => ({ label: name, detail: description })),
    ...problems.map(({ name, message }) => ({ label: name, detail: message })),
  ];
}
