import { basename } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { type Layout, pathsOf } from "./layout.ts";

export interface Outcome {
  readonly output: string;
  readonly state: "failed" | "exited" | "running" | "stopped";
}

const LEAVE = "pass leave_sandbox: true";
const DENIED = /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b/i;
const MISSING = /no such file|\bENOENT\b|not found/i;
const READ_ONLY =
  process.platform === "darwin"
    ? /operation not permitted|\bEPERM\b/i
    : /read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|(n't|not) writable/i;
const OFFLINE =
  /network is unreachable|\bENETUNREACH\b|\bEAI_AGAIN\b|\bENOTFOUND\b|resolve (host|proxy)|failure in name resolution|name or service not known|nodename nor servname|no such host|UnknownHostException|dns error|fetch failed/i;
const REFUSED = /connection refused|\bECONNREFUSED\b|(failed|couldn't|could not|unable) (to )?connect/i;
const SERVICE =
  /docker (daemon|api)|docker\.sock|(to|to the|session|system) bus\b|authentication agent|gpg failed to sign|open display|no new privileges|\.s\.PGSQL|mysqld?\.sock/i;
const UNAUTHORIZED =
  /\b(E401|E403|ENEEDAUTH|401 Unauthorized)\b|Permission denied \(publickey|could not read Username/;
const UNSET = /environment variable|\benv(ironment)?\b.*\b(missing|not set|required|undefined)/i;
const BRANCH_DELETED_ANYWAY = /could not write config file.*\n.*\nDeleted branch /;
export const GIT_HALF_DONE =
  /(error|warning|fatal): (unable to (unlink|create file|write file|rmdir)|cannot create directory|failed to remove) .*: (Read-only file|Device or resource busy|Operation not permitted)/;
const CONFIG_NOT_WRITTEN = /could not (write|lock) config file \S*\.git\//;
const AROUND_PATH = /[\s'"`‘’():,]+/;
const MOST_DEPTH = 40;
const LOOPBACK = /\b(localhost|127\.0\.0\.1|0\.0\.0\.0)\b|\[::1?\]/;

/** Says what the sandbox has to do with a command's failure, and which argument gets past it. */
export function failureNotes(
  command: string,
  layout: Layout,
  { output, state }: Outcome,
  gitStoppedHalfWay = false,
): string[] {
  if (state === "exited" && BRANCH_DELETED_ANYWAY.test(output))
    return ["Sandbox: The branch is deleted. Git's config is read-only, which does no harm here."];
  // Git may exit with 0 all the same.
  if (gitStoppedHalfWay || GIT_HALF_DONE.test(output))
    return [
      `Sandbox: Git could not write some files, so it may have stopped half way. Check git status and git stash list before you go on, tell the user if edits are missing, and do not commit what it left behind. To finish or undo it, ${LEAVE}.`,
    ];
  // Nor does an install fail when husky cannot set up its hooks.
  if (state === "exited" && CONFIG_NOT_WRITTEN.test(output))
    return [`Sandbox: Git's config is read-only, so a setting was not made. If it is needed, ${LEAVE}.`];
  // A pipe or a list hides the exit code of all but its last part.
  if (state === "exited" && !/[|;\n]/.test(command)) return [];
  const cause = causeNote(layout, output);
  const readOnly = !cause && READ_ONLY.test(output);
  const notes = [
    /^(bwrap|sandbox-exec|nsenter): /.test(output) &&
      `The sandbox could not start. To run without it, ${LEAVE}.`,
    cause ?? hiddenNote(layout, output, state),
    tempNote(layout, output),
    readOnly &&
      `Only the workspace, $TMPDIR and package caches are writable. Git's config and hooks, editor and agent settings, this chat and secrets are read-only, and their folders cannot be moved. If this must write there, ${LEAVE}.`,
    readOnly && outerProjectNote(layout),
    (SERVICE.test(output) || UNAUTHORIZED.test(output)) &&
      `The user's credentials and services (Docker, SSH agent, sudo) are out of reach. If this needs them, ${LEAVE}.`,
    networkNote(command, layout, output, state),
  ];
  return notes.flatMap((note) => (note ? [`Sandbox: ${note}`] : []));
}

/** A member of a cargo or npm workspace builds and installs at the top. */
function outerProjectNote(layout: Layout): string | undefined {
  const top = checkoutOf(layout.cwd);
  if (!top || top === layout.home || isInsideAny(pathsOf(layout, "write"), top)) return undefined;
  return `The repository's top, ${top}, is outside the workspace. A line that starts with cd to it may write there once allowed, or the user can open that folder.`;
}

function tempNote({ tempFolder }: Layout, output: string): string | undefined {
  const paths = linesWith(output, MISSING).match(/(?<![\w./])\/tmp\/[\w./-]+/g) ?? [];
  const missed = process.platform === "linux" ? paths.slice(0, 20).find(statsAt) : undefined;
  return missed && `Here /tmp is the chat's own folder, ${tempFolder}. For the user's ${missed}, ${LEAVE}.`;
}

function linesWith(output: string, ...signs: readonly RegExp[]): string {
  return output
    .split("\n")
    .filter((line) => signs.some((sign) => sign.test(line)))
    .join("\n");
}

/** It does not point to leave_sandbox, which under `full` would get past the user's rule unasked. */
function causeNote({ rules }: Layout, output: string): string | undefined {
  // A script may have changed folders, so a relative path counts wherever it fits.
  const routes = new Set(
    linesWith(output, DENIED, MISSING, READ_ONLY)
      .split(AROUND_PATH)
      .map((word) => word.replace(/^(\.*\/)+/, "").split("/", MOST_DEPTH))
      .flatMap((names) => names.map((_, at) => names.slice(0, at + 1).join("/"))),
  );
  const isNamed = (path: string): boolean =>
    path.split(/[/ ]/).some((_, at, names) => at > 0 && routes.has(names.slice(at).join("/")));
  const rule = rules.find(({ path, cause }) => cause && isNamed(path));
  if (!rule) return undefined;
  const effect = rule.kind === "hideFolder" ? "looks empty and cannot be written" : "cannot be opened";
  return `${rule.path} ${effect} here, because of ${rule.cause}. What it holds is intact. Do not work around this. Tell the user, who can run the command themselves or move a deny rule to ask.`;
}

function hiddenNote({ rules }: Layout, output: string, state: Outcome["state"]): string | undefined {
  const complaints = linesWith(output, DENIED, MISSING);
  const hidden = rules.find(({ kind, path, cause }) => {
    if (cause) return false;
    if (kind === "hideFolder") return complaints.includes(path);
    if (kind !== "hideFile") return false;
    return (
      complaints.includes(basename(path)) ||
      (state === "failed" && basename(path).startsWith(".env") && UNSET.test(output))
    );
  });
  return (
    hidden &&
    `Secrets such as ${hidden.path} are hidden. Do not try to read them. If the program itself needs them, ${LEAVE}.`
  );
}

function networkNote(
  command: string,
  { network }: Layout,
  output: string,
  state: Outcome["state"],
): string | undefined {
  const ownLoopback = process.platform === "linux";
  // `curl -s` fails without a word.
  const refused =
    REFUSED.test(output) || (state === "failed" && output === "" && /\b(curl|wget|nc)\b/.test(command));
  const local = LOOPBACK.test(command) || LOOPBACK.test(output);
  if (network === "host")
    return ownLoopback && refused && local
      ? "With the network, localhost is the user's machine. A server started without network: true is not there: give both the same setting."
      : undefined;
  if (OFFLINE.test(output) || (refused && !local))
    return `This command had no network. Installs have one. For anything else pass network: true, or if it needs the user's logins too, ${LEAVE}.`;
  if (!ownLoopback) return undefined;
  if (refused)
    return network === "shared"
      ? "Here, localhost has only the servers started with background: true and without network. For any other, pass network: true."
      : "This command had a localhost of its own. Start the server with background: true first. For one that the user runs, pass network: true.";
  if (state !== "running" || !(local || /\b(listening|port)\b/i.test(output))) return undefined;
  return network === "shared"
    ? "Later commands reach this server on localhost, but the user's browser does not. For that, restart it with network: true."
    : "Nothing else can reach this server. For that, restart it with network: true, and pass that to its clients too.";
}
