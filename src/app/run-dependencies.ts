import { dirname, join } from "node:path";
import { Attachments } from "../agent/attachments.ts";
import { NO_NATIVE_TOOLS, type Prompt, type RunDependencies } from "../agent/run.ts";
import { findSignature } from "../agent/signatures.ts";
import { assetContent } from "../agent/stored-results.ts";
import { todosTool } from "../agent/todos.ts";
import type { Chat } from "../chat/parse.ts";
import type { PolicyContext } from "../policy/context.ts";
import { decide } from "../policy/decide.ts";
import { isSensitive } from "../policy/sensitive.ts";
import { requestBuilder } from "../prompt/build.ts";
import { turnMessages } from "../prompt/messages.ts";
import type { Sources } from "../prompt/sources.ts";
import { systemPrompt } from "../prompt/system.ts";
import { chatAssets } from "../storage/assets.ts";
import { assetsFolder, chatKey, stateFolder } from "../storage/chat-folders.ts";
import { storedQuirks } from "../storage/quirks.ts";
import { chatSnapshots } from "../storage/snapshots.ts";
import { thinkingMap } from "../storage/thinking-map.ts";
import { fileTools } from "../tools/builtin/file-tools.ts";
import { displayPath } from "../tools/builtin/paths.ts";
import type { Tool } from "../tools/tool.ts";
import type { Workspace } from "../tools/workspace.ts";
import { projectInstructions } from "./instructions.ts";
import { askUserTool } from "./long-work/ask-user.ts";
import { delegateTool } from "./long-work/delegate.ts";
import { searchHistoryTool } from "./long-work/search-history.ts";
import { gateFor, policyFor } from "./permissions.ts";
import type { RunContext } from "./run-context.ts";
import { chatSkills } from "./skills/chat-skills.ts";
import { listSkills } from "./skills/selection.ts";
import { toolbox } from "./toolbox.ts";

const NO_TOOLS: readonly Tool[] = [];

/** Wires one chat's model, permissions, tools and storage together. */
export async function wireDependencies(context: RunContext): Promise<RunDependencies> {
  const { host, settings, chatPath, model, mode, dry, signal, emit } = context;
  const { profile } = model;
  const roots = host.roots();
  const state = stateFolder(chatPath);
  const foundSkills = listSkills(host);
  const places = {
    skillPaths: foundSkills.paths,
    chatPath,
    parentPath: context.parentPath,
    assetsFolder: assetsFolder(chatPath, settings.assetsPath),
    tempFolder: join(state, "temp"),
  };
  const policy = policyFor(host, settings, context.preset, places);
  const gate = gateFor(dry ? { ...host, person: undefined } : host, policy);
  const assets = chatAssets(dirname(chatPath), places.assetsFolder);
  const thinking = thinkingMap(places.assetsFolder);
  const snapshots = chatSnapshots(state);
  const quirks = storedQuirks(`${profile.baseUrl} ${profile.protocol} ${profile.model}`);
  const workspace = { roots, editor: host.editor };
  const attachments = new Attachments({
    chatFolder: dirname(chatPath),
    workspace,
    gate,
    snapshots: dry ? { ...snapshots, set: () => {} } : snapshots,
    consented: context.attached,
    signal,
    warn: (message) => emit({ type: "warning", message }),
  });
  const skills = await chatSkills(context, foundSkills, policy, snapshots);
  const shown = (path: string): string => displayPath(roots, path);
  const sources: Sources = {
    skill: skills.invoked,
    attachment: (block, link) => attachments.get(block, link),
    toolPath: (target) => (target.startsWith("../") ? shown(join(dirname(chatPath), target)) : undefined),
    signature: (key, text) => findSignature(thinking, key, text),
    asset(target): ReturnType<Sources["asset"]> {
      const asset = assets.read(target);
      return asset && !isSensitive(asset.path, policy) ? assetContent(asset) : undefined;
    },
  };
  const instructions = await projectInstructions(workspace, policy);
  const system = systemPrompt({
    mode,
    roots,
    platform: process.platform,
    instructions,
    skills: skills.prompts,
  });
  const build = requestBuilder({ system, model: profile.model, cacheKey: chatKey(chatPath), sources });
  const tools = toolbox({
    mode,
    fixed: [
      ...fixedTools(context, places, policy),
      ...conversationTools(context, places.assetsFolder),
      ...skills.tools,
    ],
    history: (chat) => searchHistoryTool(roots, chatPath, chat),
    mcp: mcpTools(context),
  });

  async function prompt(chat: Chat): Promise<Prompt> {
    await attachments.load(chat);
    const handed = await skills.load(chat);
    const current = await tools(chat);
    const { toolProtocol } = profile;
    const textProtocol = toolProtocol === "text" || (toolProtocol === "auto" && quirks.has(NO_NATIVE_TOOLS));
    return {
      request: build(chat, current.offered, textProtocol),
      tools: current,
      textProtocol,
      skills: handed,
    };
  }

  const messagesOf: RunDependencies["messagesOf"] = (turn, trimmed) =>
    turnMessages(turn, 0, { model: profile.model, asText: false, trimmed }, sources);
  return {
    ...model,
    quirks,
    gate,
    assets,
    thinkingMap: thinking,
    displayPath: shown,
    tools,
    prompt,
    messagesOf,
    invokedSkill: skills.invoked,
  };
}

function fixedTools(
  { host, services, settings }: RunContext,
  places: Pick<Workspace, "chatPath" | "assetsFolder" | "tempFolder">,
  policy: PolicyContext,
): Tool[] {
  const bridged = settings.bridgedTools.length > 0 ? (host.bridgedTools?.(settings.bridgedTools) ?? []) : [];
  if (host.roots().length === 0) return bridged;
  // The search itself has passed the gate, so the preset's own question is answered. A rule's is not.
  const searching = { ...policy, preset: "review" } as const;
  const workspace: Workspace = {
    ...places,
    roots: host.roots(),
    editor: host.editor,
    mayRead: async (path) => (await decide({ kind: "read", path }, searching)).verdict === "allow",
  };
  return [...fileTools(workspace), ...services.commandTools(workspace), ...bridged];
}

function conversationTools(context: RunContext, assetsFolder: string): Tool[] {
  const { host, chatPath, isSubTask, emit } = context;
  const ask = isSubTask ? undefined : host.person?.ask;
  return [
    todosTool((todos) => emit({ type: "todos", todos })),
    ...(ask ? [askUserTool(chatPath, ask)] : []),
    ...(isSubTask ? [] : [delegateTool(context, assetsFolder)]),
  ];
}

function mcpTools({
  services,
  settings,
  chatSettings,
  mode,
  signal,
  emit,
}: RunContext): () => Promise<readonly Tool[]> {
  const off = chatSettings.mcpOff ?? [];
  const onWarning = (message: string): void => emit({ type: "warning", message });
  const onStatus = (message: string): void => emit({ type: "status", message });
  for (const [name, problem] of Object.entries(settings.mcpProblems))
    if (mode !== "chat" && !off.includes(name)) onWarning(problem);
  const pool = services.mcpIfUsed(settings);
  return async () => (await pool)?.tools({ off, signal, onStatus, onWarning }) ?? NO_TOOLS;
}
