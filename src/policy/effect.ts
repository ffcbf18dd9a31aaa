/** Something that a call or an attachment is about to do. Paths are absolute, as named. */
export type Effect =
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "write"; readonly path: string }
  /** A sub-task, whose own effects pass the same policy. */
  | { readonly kind: "delegate" }
  /** A link in a user block. */
  | { readonly kind: "attach"; readonly path: string }
  | Run
  | McpCall
  /** A tool that another VS Code extension offers, with every path that its arguments name. */
  | { readonly kind: "bridged"; readonly tool: string; readonly paths: readonly string[] };

export interface Run {
  readonly kind: "run";
  readonly command: string;
  readonly cwd: string;
  readonly network?: boolean;
  readonly leaveSandbox?: boolean;
}

export interface McpCall {
  readonly kind: "mcp";
  readonly server: string;
  readonly tool: string;
  readonly readOnly: boolean;
  /** A digest of the server's settings. A remembered approval holds for no other. */
  readonly definition: string;
  /** The files on this machine that its arguments name. */
  readonly paths: readonly string[];
  /** What may be a path or mere text, such as `process.env`. It counts where such a file exists. */
  readonly possiblePaths: readonly string[];
}

export type Verdict = "allow" | "ask" | "deny";

export interface Decision {
  readonly verdict: Verdict;
  /** Short and stable, for the chat's audit note: `review:write`, `deny run:git clean`. */
  readonly rule: string;
  /** One sentence for people. */
  readonly reason: string;
  /** For `ask`: what "always" would allow. Absent when each time must be asked. */
  readonly grant?: Grant;
  /** For a command: what it gets once it is allowed. `reason` says so. */
  readonly clearance?: Clearance;
}

/** What an allowed command may do beyond what any may. Paths are real. */
export interface Clearance {
  /** With `staged`, only those of `stages` that are `online` have the network. */
  readonly reach: "sandbox" | "staged" | "network" | "unconfined";
  readonly stages?: readonly Stage[];
  /** With `staged`: no earlier stage may change what these run or connect to. */
  readonly installs?: readonly Install[];
  readonly openings: readonly Opening[];
  /** The paths in the workspace that it names and may change. */
  readonly targets: readonly string[];
  readonly programs: readonly ProgramRun[];
  /** The globs of the files that it may not read. */
  readonly deniedReads?: readonly string[];
  /** No part of it writes a file. */
  readonly onlyReads?: boolean;
}

/** One program of a line, seen through its wrappers. */
export interface ProgramRun {
  readonly words: readonly string[];
  /** Where it works. */
  readonly folder: string;
}

/** A piece of a line, for a shell of its own. It runs as `setup`, the exit status of the one before, and `text`. */
export interface Stage {
  readonly setup: string;
  readonly text: string;
  readonly online: boolean;
  readonly runs: "always" | "on-success";
}

/** `read` and `write` are for paths outside the workspace, and `temp` for one in the system's temp folder. */
export interface Opening {
  readonly kind: "read" | "write" | "temp" | "protected" | "sensitive";
  readonly path: string;
}

/** A command that installs dependencies. */
export interface Install {
  /** Its plain name, such as `pip` for `.venv/bin/pip3`. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
}

export interface InstallChange {
  readonly path: string;
  /** Of the agent's part in it. Absent when that is yet to be written. */
  readonly digest?: string;
}

/** The files that a git command would write in a checkout. Paths are real. */
export interface GitRewrites {
  readonly checkout: string;
  readonly paths: readonly string[];
}

/** A remembered approval. */
export interface Grant {
  /** What is stored, and later handed back to the policy. */
  readonly id: string;
  /** What it allows, for people. */
  readonly label: string;
}
