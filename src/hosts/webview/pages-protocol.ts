import type {
  DeletedChat,
  HistoryLimits,
  Hit,
  Label,
  ListedChat,
  Listing,
  ListQuery,
} from "../../app/history/view.ts";
import type {
  ConfigDraft,
  ConfigView,
  PermissionsView,
  ProviderView,
  ServerView,
  StorageView,
  Trial,
} from "../../app/setup/forms/views.ts";
import type { Language } from "../../common/language.ts";
import type { Preset } from "../../common/modes.ts";
import type { Verdict } from "../../policy/effect.ts";

export interface ConfigRequests {
  configs(): ConfigView[];
  providers(): ProviderView[];
  /** Keys in the environment, or a local server. Nothing once a config exists. */
  findModels(): { name: string; description: string; model?: string }[];
  useFoundModel(name: string): void;
  /** With `ask`, the model is asked for a word. Otherwise only the list is fetched. */
  tryConfig(draft: ConfigDraft, ask: boolean): Trial;
  saveConfig(draft: ConfigDraft): void;
  removeConfig(name: string): void;
  makeDefaultConfig(name: string): void;
  moveKeys(): void;
}

export interface SkillsView {
  readonly skills: readonly {
    name: string;
    description: string;
    path: string;
    source: "workspace" | "user" | "copilot";
  }[];
  readonly problems: readonly { path: string; message: string }[];
}

export interface SettingsRequests {
  /** It fails, saying why, when the settings cannot be read. */
  generalSettings(): { language: Language | "auto"; warnings: readonly string[] };
  setLanguage(language: Language | "auto"): void;
  openConfigFile(): void;
  permissions(): PermissionsView;
  setDefaultPreset(preset: Preset): void;
  addRule(verdict: Verdict, rule: string): void;
  removeRule(verdict: Verdict, rule: string): void;
  revokeApproval(id: string): void;
  servers(): ServerView[];
  refreshServers(): void;
  /** `line` is a command or an address. */
  addServer(name: string, line: string): void;
  removeServer(name: string): void;
  installedSkills(): SkillsView;
  storage(): StorageView;
  openDataFolder(): void;
  clearCaches(): void;
}

/** `place` is where a chat in the workspace lies. */
export type PlacedChat = ListedChat & { readonly place?: string };

/** Those that answer with a boolean first say what goes, and give false on a no. */
export interface ChatActionRequests {
  labelChat(path: string, label: Label): void;
  deleteChat(path: string): DeletedChat;
  undeleteChat(id: string): void;
  emptyTrash(): void;
  moveChat(path: string): void;
  exportChat(path: string): void;
  historyLimits(): HistoryLimits;
  setHistoryLimits(limits: HistoryLimits): boolean;
  clearAllData(): boolean;
}

export interface HistoryRequests extends ChatActionRequests {
  listChats(query: ListQuery): Listing<PlacedChat>;
  searchChats(query: string, limit: number): Hit[];
  deletedChats(): DeletedChat[];
  /** Shows a chat at the turn of a hit. */
  openTurn(path: string, turn: number): void;
  openAsFile(path: string): void;
  /** Shows a new chat that starts from a summary of this one. */
  handOffChat(path: string): void;
}

/** Each changes when what a page has asked for may have changed. */
export interface PagesState {
  readonly settingsVersion: number;
  readonly chatsVersion: number;
}
