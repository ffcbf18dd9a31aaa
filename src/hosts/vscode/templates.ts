import type { Host } from "../../app/host.ts";
import { createOwnChat } from "../../app/own-chats.ts";
import { fillTemplate } from "../../app/templates/fill.ts";
import { listTemplates, templateNamed } from "../../app/templates/list.ts";
import { displayPath } from "../../tools/builtin/paths.ts";
import { lastEditor } from "./chat-documents.ts";
import { person, pick } from "./person.ts";
import { strings } from "./strings.ts";

/** Asks for what the editor does not tell, and returns the new chat's path. Undefined when dismissed. */
export async function chatFromTemplate(host: Host, name?: string): Promise<string | undefined> {
  const roots = host.roots();
  const editor = lastEditor();
  const values: Record<string, string | undefined> = {
    workspace: roots[0],
    file: editor?.document.uri.scheme === "file" ? displayPath(roots, editor.document.fileName) : undefined,
    selection: editor?.document.getText(editor.selection),
  };
  const known = Object.keys(values);
  const template =
    name === undefined
      ? await pick(strings.whichTemplate, listTemplates(roots).templates, (found) => ({
          label: found.name,
          detail: found.description,
        }))
      : templateNamed(roots, name);
  if (!template) return undefined;
  for (const { name: input, fallback } of template.inputs) {
    if (known.includes(input) && (values[input] || fallback !== undefined)) continue;
    values[input] = await person.input(`${template.name} · ${input}`, { initial: fallback });
    if (values[input] === undefined) return undefined;
  }
  return createOwnChat(roots, fillTemplate(template, values));
}
