import type { Chat } from "../chat/parse.ts";
import { streamReply } from "../providers/client.ts";
import { settingsOf } from "./chat-settings.ts";
import type { RunOptions } from "./engine.ts";
import type { Host } from "./host.ts";
import type { Situation } from "./means.ts";
import type { Services } from "./services.ts";
import { loadSettings, peekSettings } from "./settings/load.ts";
import { resolveProfile } from "./settings/profile.ts";

/** Reads every level of settings, and finds the model that answers this chat. */
export async function assess(
  host: Host,
  services: Services,
  chatPath: string,
  chat: Chat,
  options: RunOptions & { readonly dry: boolean },
): Promise<Situation> {
  const { dry, signal, preset, onEvent: emit } = options;
  const settings = dry ? peekSettings(host) : await loadSettings(host);
  for (const message of settings.warnings) emit({ type: "warning", message });
  const chatSettings = settingsOf(chat);
  const notify = (message: string): void => emit({ type: "status", message });
  const choice = { chat: chatSettings, profile: options.profile, offline: dry, signal, notify };
  const model = options.model ?? { profile: await resolveProfile(host, settings, choice), streamReply };
  const mode = options.mode ?? chatSettings.mode ?? "agent";
  const attached = options.message?.attachments ?? [];
  return {
    host,
    services,
    settings,
    chatSettings,
    chatPath,
    model,
    mode,
    preset,
    attached,
    dry,
    signal,
    emit,
  };
}
