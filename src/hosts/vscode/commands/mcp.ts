import { dirname } from "node:path";
import * as vscode from "vscode";
import { peekSettings } from "../../../app/settings/load.ts";
import { appendToMessage } from "../../../app/transcript/edits.ts";
import { userBody } from "../../../chat/blocks.ts";
import { parseChat } from "../../../chat/parse.ts";
import type { ResultContent } from "../../../common/content.ts";
import { Failure } from "../../../common/failure.ts";
import type { Choice } from "../../../common/person.ts";
import { chatAssets } from "../../../storage/assets.ts";
import { assetsFolder } from "../../../storage/chat-folders.ts";
import { realPath } from "../../../storage/real-path.ts";
import { renderDiagnostics } from "../../../tools/mcp/diagnostics.ts";
import type { McpPool } from "../../../tools/mcp/pool.ts";
import { editDocument } from "../buffer/submit.ts";
import { requireChat } from "../chat-documents.ts";
import { caretToEnd } from "../follow.ts";
import { fillMcpPrompt } from "../mcp-prompt.ts";
import { command, notify } from "../notices.ts";
import { person, pick } from "../person.ts";
import { showReadOnly } from "../read-only-documents.ts";
import { runOf } from "../runs.ts";
import type { Session } from "../session.ts";
import { strings } from "../strings.ts";

export async function refreshMcpTools(session: Session): Promise<void> {
  const servers = await withPool(session, async (pool) => {
    await pool.refresh();
    return pool.status();
  });
  const failed = servers.filter(({ lastError }) => lastError).map(({ name }) => name);
  failed.push(...Object.keys(peekSettings(session.host).mcpProblems));
  const found = strings.mcpToolsFound(servers.flatMap(({ tools }) => tools).length);
  if (failed.length === 0) return notify("info", found);
  notify("warning", `${found} ${strings.mcpFailed(failed.join(", "))}`, {
    [strings.showDetails]: command("chatmd.mcpDiagnostics"),
  });
}

export async function mcpDiagnostics(session: Session): Promise<void> {
  const servers = await withPool(session, async (pool) => pool.status());
  const problems = Object.values(peekSettings(session.host).mcpProblems);
  await showReadOnly(`${strings.mcpDiagnostics}.txt`, [renderDiagnostics(servers), ...problems].join("\n"));
}

export async function insertMcpPrompt(session: Session): Promise<string | undefined> {
  const chat = await requireChat();
  const prompts = await withPool(session, (pool) => pool.prompts());
  if (prompts.length === 0) return strings.noPrompts;
  const prompt = await pick(strings.whichPrompt, prompts, describe);
  const filled = prompt && (await withPool(session, (pool) => fillMcpPrompt(pool, prompt)));
  if (filled) await addToMessage(session, chat, filled.text, filled.images);
  return undefined;
}

export async function attachMcpResource(session: Session): Promise<string | undefined> {
  const chat = await requireChat();
  const resources = await withPool(session, (pool) => pool.resources());
  if (resources.length === 0) return strings.noResources;
  const resource = await pick(strings.whichResource, resources, describe);
  const uri = resource?.isTemplate
    ? await person.input(strings.fillTemplate, { initial: resource.uri })
    : resource?.uri;
  if (!resource || !uri) return undefined;
  const contents = await withPool(session, (pool) => pool.readResource(resource.server, uri));
  await addToMessage(session, chat, `${resource.server}: ${uri}`, contents);
  return undefined;
}

function describe(offer: { server: string; name: string; description?: string }): Choice {
  return { label: `${offer.server}: ${offer.name}`, detail: offer.description };
}

async function withPool<T>(session: Session, use: (pool: McpPool) => Promise<T>): Promise<T> {
  const pool = await session.mcp();
  const progress = { location: vscode.ProgressLocation.Window, title: strings.askingServers };
  return vscode.window.withProgress(progress, () => use(pool));
}

/** What a server gave goes in as literal text, and as files in the chat's assets folder. */
async function addToMessage(
  { host }: Session,
  chat: vscode.TextDocument,
  text: string,
  files: readonly ResultContent[],
): Promise<void> {
  if (runOf(chat)) throw new Failure(strings.alreadyRunning);
  const path = realPath(chat.fileName);
  const assets = chatAssets(dirname(path), assetsFolder(path, peekSettings(host).assetsPath));
  const links = files.map((file) =>
    file.type === "text"
      ? assets.add(file.text, "txt")
      : assets.add(Buffer.from(file.base64, "base64"), file.mediaType.slice("image/".length)),
  );
  caretToEnd(chat);
  await editDocument(chat, (current) => appendToMessage(parseChat(current), userBody(text, links)));
}
