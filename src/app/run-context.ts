import type { RunEvent, RunOutcome } from "../agent/events.ts";
import { Guards } from "../agent/guards.ts";
import type { Model } from "../agent/run.ts";
import { bodyOf } from "../chat/body.ts";
import type { Chat } from "../chat/parse.ts";
import type { Mode, Preset } from "../common/modes.ts";
import type { ChatSettings } from "../config/preamble.ts";
import type { Settings } from "../config/settings.ts";
import { streamReply } from "../providers/client.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { settingsOf } from "./chat-settings.ts";
import type { Host } from "./host.ts";
import { resolveProfile } from "./models/profile.ts";
import type { Checkpoints } from "./review/lazy-checkpoints.ts";
import type { RunOptions } from "./run-options.ts";
import type { Services } from "./services.ts";
import { loadSettings, peekSettings } from "./settings/load.ts";
import { strings } from "./strings.ts";

export interface RunContext {
  readonly host: Host;
  readonly services: Services;
  readonly settings: Settings;
  readonly chatSettings: ChatSettings;
  /** With its links resolved. */
  readonly chatPath: string;
  readonly model: Model;
  readonly mode: Mode;
  readonly preset: Preset | undefined;
  /** Files that the person attached with this message. */
  readonly attached: readonly string[];
  /** Only shows the request: nobody is asked, and no snapshot is taken. */
  readonly dry: boolean;
  readonly guards: Guards;
  readonly isSubTask: boolean;
  readonly parentPath?: string;
  readonly checkpoints?: Checkpoints;
  runChat(file: ChatFile, options: RunOptions): Promise<RunOutcome>;
  readonly signal: AbortSignal;
  emit(event: RunEvent): void;
}

/** What the runs of one engine share. */
export type EngineContext = Pick<RunContext, "host" | "services" | "runChat">;

/** Reads every level of settings, and finds the model that answers this chat. */
export async function loadRunContext(
  engine: EngineContext,
  chatPath: string,
  chat: Chat,
  options: RunOptions & Pick<RunContext, "dry" | "checkpoints">,
): Promise<RunContext> {
  const host = engine.host.beside?.(chatPath) ?? engine.host;
  const { dry, signal, preset, parent, onEvent: emit } = options;
  const settings = dry ? peekSettings(host) : await loadSettings(host);
  for (const message of settings.warnings) emit({ type: "warning", message });
  const chatSettings = settingsOf(chat);
  const notify = (message: string): void => emit({ type: "status", message });
  const choice = { chat: chatSettings, profile: options.profile, offline: dry, signal, notify };
  const model = options.model ?? { profile: await resolveProfile(host, settings, choice), streamReply };
  const mode = options.mode ?? chatSettings.mode ?? "agent";
  const limits = { ...settings.limits, ...options.limits };
  if (limits.cost && !model.profile.prices && !parent)
    emit({ type: "warning", message: strings.noPrices(model.profile.model) });
  const attached = options.message?.attachments ?? [];
  return {
    ...engine,
    settings,
    chatSettings,
    chatPath,
    model,
    mode,
    preset,
    attached,
    dry,
    guards: parent?.guards ?? new Guards(limits),
    isSubTask: parent !== undefined || isSubTask(chat),
    parentPath: parent?.chatPath,
    checkpoints: options.checkpoints,
    signal,
    emit,
  };
}

/** A sub-task gets no tool to delegate with, even when a person runs its file by itself. */
function isSubTask({ blocks }: Chat): boolean {
  return blocks[0] !== undefined && bodyOf(blocks[0]).note.parent !== undefined;
}
