import type { Preset } from "../common/modes.ts";
import type { GitRewrites, Install, InstallChange, Verdict } from "./effect.ts";

export type Rules = Readonly<Record<Verdict, readonly string[]>>;

/** Where things lie. Paths are absolute and real: their links are already resolved. */
export interface Places {
  readonly roots: readonly string[];
  readonly home: string;
  /** The system's and the chat's own. A command may use them freely. */
  readonly tempFolders: readonly string[];
  /** Readable though they lie outside: the chat's assets, its temp folder and skill folders. */
  readonly readableFolders: readonly string[];
  /** The product's config and data: sensitive, except what is inside `readableFolders`. */
  readonly privateFolders: readonly string[];
  /** Where the credential stores of home really lie, after variables and links. It reads the disk on first use. */
  credentialStores?(): readonly string[];
  /** Where skills really lie, which links may make any folder. They are protected. */
  readonly skillPaths?: readonly string[];
  /** The running chat, which is protected. */
  readonly chatPath?: string;
  /** The running chat that delegated this one. */
  readonly parentPath?: string;
}

/** All that a decision depends on. Whatever needs the disk is a function. */
export interface PolicyContext extends Places {
  readonly preset: Preset;
  readonly rules: Rules;
  readonly trusted: boolean;
  /** The ids of the remembered approvals of this workspace. */
  readonly grants: ReadonlySet<string>;
  readonly platform: NodeJS.Platform;
  /** Asked only on Windows, where a command is read as PowerShell or cmd unless bash will run it. */
  usesBash?(): boolean;
  /** Probes on first use, so it is called only for commands. */
  sandboxed(): Promise<boolean>;
  /** Whether git would run hooks in this folder. */
  hasGitHooks(folder: string): Promise<boolean>;
  /** What a git subcommand, given with its arguments, would write if it ran in this folder. */
  gitRewrites?(words: readonly string[], folder: string): Promise<GitRewrites | undefined>;
  /** Where the agent has changed what these run or connect to. The line itself writes to the `redirected` files. */
  installChanges(installs: readonly Install[], redirected: readonly string[]): Promise<InstallChange[]>;
  /** Resolves links and letter case, even if the end does not exist. It may throw. */
  realPath(path: string): string;
  /** The names in a folder, to see what a shell glob matches. It may throw. */
  listFolder(path: string): readonly string[];
}
