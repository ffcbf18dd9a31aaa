import { peekSettings } from "../../../app/settings/load.ts";
import { listSkills } from "../../../app/skills/selection.ts";
import { keepPasted } from "../../../app/transcript/drafts.ts";
import type { Draft } from "../../../app/transcript/view.ts";
import type { McpPrompt } from "../../../tools/mcp/prompts.ts";
import type { Suggestion } from "../../webview/chat-protocol.ts";
import { fillMcpPrompt } from "../mcp-prompt.ts";
import { chatFromTemplate, templateChoices } from "../templates.ts";
import type { Panel } from "./panel.ts";
import { strings } from "./strings.ts";

/** Skills and templates. MCP prompts are asked for apart, since a server may be slow to start. */
export function listSlash({ session: { host } }: Panel): Suggestion[] {
  return [
    suggestion("action", "compact", strings.compacts),
    ...listSkills(host).skills.map(({ name, description }) => suggestion("skill", name, description)),
    ...templateChoices(host.roots()).map(({ label, detail }) => suggestion("template", label, detail)),
  ];
}

export async function listPrompts(panel: Panel): Promise<Suggestion[]> {
  return (await mcpPrompts(panel)).map((prompt) => suggestion("prompt", nameOf(prompt), prompt.description));
}

/** A template is a whole chat, so it opens as a new one. */
export async function acceptSlash(panel: Panel, { kind, value }: Suggestion): Promise<Draft | undefined> {
  const { session } = panel;
  if (kind === "skill" || kind === "action") return { text: `/${value} `, attachments: [] };
  if (kind === "template") {
    const path = await chatFromTemplate(session.host, value);
    if (path) panel.open(path);
    return undefined;
  }
  const prompt = (await mcpPrompts(panel)).find((found) => nameOf(found) === value);
  const filled = prompt && (await fillMcpPrompt(await session.mcp(), prompt));
  const attachments = filled?.images.map(({ mediaType, base64 }) =>
    keepPasted(mediaType.replace("/", "."), Buffer.from(base64, "base64")),
  );
  return filled && { text: filled.text, attachments: attachments ?? [] };
}

async function mcpPrompts({ session }: Panel): Promise<McpPrompt[]> {
  if (Object.keys(peekSettings(session.host).mcpServers).length === 0) return [];
  return (await session.mcp()).prompts();
}

function nameOf({ server, name }: McpPrompt): string {
  return `${server}.${name}`;
}

function suggestion(kind: Suggestion["kind"], name: string, detail?: string): Suggestion {
  return { kind, value: name, label: name, detail };
}
