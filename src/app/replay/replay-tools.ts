import { rmSync } from "node:fs";
import type { Gate } from "../../agent/gate.ts";
import type { RunDependencies, Tools } from "../../agent/run.ts";
import { parseChat } from "../../chat/parse.ts";
import type { Preset } from "../../common/modes.ts";
import type { Settings } from "../../config/settings.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import type { Host } from "../host.ts";
import { recordedModel } from "../recorded-model.ts";
import { loadRunContext } from "../run-context.ts";
import { wireDependencies } from "../run-dependencies.ts";
import type { Services } from "../services.ts";

interface ReplayToolsOptions {
  /** Its roots are the copies. */
  readonly host: Host;
  readonly services: Services;
  /** Those of the original workspace. */
  readonly settings: Settings;
  readonly preset: Preset | undefined;
  readonly signal: AbortSignal;
}

/** The tools and the gate that one recorded chat gets in the copy. */
export interface ReplayTools extends Pick<RunDependencies, "gate" | "displayPath"> {
  readonly tools: Tools;
  /** Without a sandbox, only a person lets a command run that does more than read. */
  readonly commandGate: Gate;
  readonly sandboxed: boolean;
  close(): void;
}

export async function createReplayTools(chatPath: string, options: ReplayToolsOptions): Promise<ReplayTools> {
  const { host, services, preset, signal } = options;
  const chat = parseChat("");
  const context = await loadRunContext({ host, services, runChat: async () => "idle" }, chatPath, chat, {
    model: recordedModel(chat, 0),
    preset,
    signal,
    dry: true,
    onEvent: () => {},
  });
  const settings = { ...options.settings, mcpServers: {}, bridgedTools: [] };
  const dependencies = await wireDependencies({ ...context, settings, dry: false });
  // What is allowed for good lasts as long as the copy does.
  const grants = new Set<string>();
  const policy = { ...dependencies.gate.policy, grants };
  const gate: Gate = { ...dependencies.gate, policy, remember: ({ id }) => void grants.add(id) };
  const sandboxed = await policy.sandboxed();
  const strictPolicy = {
    ...policy,
    preset: policy.preset === "ask" ? "ask" : "review",
    rules: { ...policy.rules, allow: [] },
  } as const;
  return {
    gate,
    commandGate: sandboxed ? gate : { ...gate, policy: strictPolicy },
    sandboxed,
    tools: await dependencies.tools(chat),
    displayPath: dependencies.displayPath,
    close: () => rmSync(stateFolder(chatPath), { recursive: true, force: true }),
  };
}
