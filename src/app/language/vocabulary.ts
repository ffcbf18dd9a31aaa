import { linkTo } from "../../chat/links.ts";
import type { Chat } from "../../chat/parse.ts";
import { readHead } from "../../chat/preamble.ts";
import { MODES } from "../../common/modes.ts";
import { relativeLink } from "../../common/paths.ts";
import { readConfig } from "../../config/named-config.ts";
import { EFFORTS } from "../../config/profile.ts";
import { OPENAI_APIS } from "../../config/schema.ts";
import { selectedEntry } from "../../config/selection.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Engine } from "../engine.ts";
import type { Host } from "../host.ts";
import { offeredModels } from "../models/model-list.ts";
import { peekSettings } from "../settings/load.ts";
import { listSkills } from "../skills/selection.ts";
import { listMentions } from "../transcript/mentions.ts";
import type { Vocabulary } from "./completions.ts";

export function vocabularyOf(
  host: Host,
  engine: () => Promise<Engine>,
  realChatPath: string,
  chat: Chat,
): Vocabulary {
  return {
    valuesOf: (key) => valuesOf(host, chat, key),
    files: async () =>
      (await listMentions(host.roots().map(realPath))).flatMap(({ shown, path }) =>
        path ? { shown, target: linkTo(relativeLink(realChatPath, path), "").slice("[](".length, -1) } : [],
      ),
    tools: async () => (await engine()).tools(realChatPath, chat),
  };
}

function valuesOf(host: Host, { head }: Chat, key: string): readonly string[] {
  switch (key) {
    case "selectedConfig":
      return [...peekSettings(host).apiConfigs.keys()];
    case "model": {
      const own = readHead(head).entries.findLast((entry) => entry.key === "selectedConfig");
      const entry = selectedEntry(peekSettings(host), own?.value || undefined);
      return entry ? offeredModels(readConfig(entry)).map(({ id }) => id) : [];
    }
    case "reasoningEffort":
      return EFFORTS;
    case "openaiApi":
      return OPENAI_APIS;
    case "mode":
      return MODES;
    case "skills":
      return ["all", "none", ...listSkills(host).skills.map(({ name }) => name)];
    case "mcpOff":
      return Object.keys(peekSettings(host).mcpServers);
    case "pinned":
    case "archived":
      return ["true", "false"];
    default:
      return [];
  }
}
