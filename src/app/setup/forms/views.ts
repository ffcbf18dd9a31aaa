// The settings as plain values for a form. None of them holds a stored key.
import type { Preset } from "../../../common/modes.ts";
import type { Provider } from "../../../config/providers.ts";
import type { Verdict } from "../../../policy/effect.ts";

export interface Header {
  readonly name: string;
  /** Absent for a value that may be a key: it is not shown, and stays as it is. */
  readonly value?: string;
}

/** What the form for a new config starts with. */
export interface ProviderView {
  readonly label: string;
  readonly draft: ConfigDraft;
  readonly models: readonly ModelChoice[];
  readonly needsKey: boolean;
}

/** A config as it stands in a form. */
export interface ConfigDraft {
  readonly name: string;
  /** The config of this name is to be changed, not made. */
  readonly exists: boolean;
  readonly type: Provider["type"];
  readonly address: string;
  /** A new key. Empty removes the key, and absent keeps it. */
  readonly key?: string;
  readonly model: string;
  readonly headers: readonly Header[];
  readonly excluded: readonly string[];
}

export interface ModelChoice {
  readonly id: string;
  readonly summary: string;
}

export interface ConfigView {
  readonly draft: ConfigDraft;
  readonly selected: boolean;
  /** Names the workspace's file that holds it. Only there can it be changed. */
  readonly workspaceFile?: string;
  readonly keyPlace: "stored" | "settings" | "environment" | "none";
  readonly models: readonly ModelChoice[];
  readonly problem?: string;
}

/** What came of trying a draft. */
export interface Trial {
  readonly models: readonly ModelChoice[];
  /** The one that was asked. Empty when the person has to pick one first. */
  readonly model: string;
  readonly problem?: string;
}

export interface PermissionsView {
  /** The one in effect in this workspace. */
  readonly preset: Preset;
  /** The user's own, for workspaces where no other is chosen. */
  readonly defaultPreset: Preset;
  /** Cells follow the order of `PRESETS`. */
  readonly table: readonly { label: string; cells: { kind: string; label: string }[] }[];
  readonly sandboxed: boolean;
  readonly trusted: boolean;
  readonly rules: readonly { verdict: Verdict; rule: string; removable: boolean }[];
  readonly approvals: readonly { id: string; label: string }[];
}

export type DataKind = "chats" | "records" | "recovery" | "caches";

export interface StorageView {
  readonly folder: string;
  readonly bytes: Readonly<Record<DataKind, number>>;
}

export interface ServerView {
  readonly name: string;
  readonly state: "idle" | "starting" | "running" | "signed-out" | "failed" | "disabled";
  readonly transport?: string;
  readonly tools: readonly string[];
  readonly problem?: string;
  readonly removable: boolean;
}
