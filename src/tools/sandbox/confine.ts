import { homedir } from "node:os";
import { join } from "node:path";
import type { Clearance } from "../../policy/effect.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import type { Workspace } from "../workspace.ts";
import { findBackend } from "./backend.ts";
import { failureNotes, type Outcome } from "./failure-notes.ts";
import { attempt, ensureFolder, resolved } from "./files.ts";
import { excludesVariables, userExcludes } from "./git-excludes.ts";
import { traceGit } from "./git-trace.ts";
import { arrange, type Layout } from "./layout.ts";
import { joinLoopback } from "./loopback.ts";
import { type Monitor, startMonitor } from "./monitor.ts";
import { liftedPaths } from "./openings.ts";
import { findHidden, type HiddenPaths, planRules } from "./plan.ts";
import { findProtected } from "./protected-paths.ts";
import { repositoryFolder } from "./repositories.ts";
import { seatbeltVariables } from "./seatbelt.ts";
import { findSecrets } from "./secrets.ts";
import { type Listing, surveyRoots } from "./survey.ts";
import { tmpdirFor } from "./tmpdir.ts";

type Environment = Readonly<Record<string, string>>;

/** Offline, a package manager would go on trying for a minute before it says so. */
const NO_RETRIES: Environment = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

export interface ConfinementRequest {
  readonly workspace: Workspace;
  readonly command: string;
  readonly cwd: string;
  readonly clearance: Clearance;
  readonly background?: boolean;
}

/** The sandbox of one command. */
export interface Confinement {
  readonly launch: { readonly prefix: readonly string[]; readonly env: Environment };
  /** The survey of the roots. */
  readonly listings: readonly Listing[];
  /** Call it just before the command starts. */
  startMonitor(): Monitor;
  explain(outcome: Outcome): string[];
  /** Call it once, when the command has ended. */
  release(): void;
}

/**
 * Begins the slow parts of a process's first command, so that they overlap each other and the policy's work. They
 * only fill caches that `confine` checks again.
 */
export function warmUp(workspace: Workspace): void {
  if (findBackend(workspace.roots) === undefined) return;
  setImmediate(async () => {
    const roots = workspace.roots.map(resolved);
    void userExcludes(roots);
    await findSecrets(roots, await surveyRoots(roots), resolved(homedir()), [], workspace.skillPaths);
  });
}

/** Undefined on a machine with no sandbox. */
export async function confine(
  request: ConfinementRequest,
  env: Environment,
): Promise<Confinement | undefined> {
  const { workspace, command } = request;
  const { reach, openings, programs, deniedReads = [] } = request.clearance;
  const backend = await findBackend(workspace.roots);
  if (!backend) return undefined;
  const home = resolved(homedir());
  const roots = workspace.roots.map(resolved);
  const tempFolder = resolved(workspace.tempFolder);
  const project = {
    roots,
    home,
    repositories: roots.flatMap((root) => repositoryFolder(root, home) ?? []),
  };
  // Only what exists can be guarded, and these lie where an empty folder is in nobody's way.
  const hooks = project.repositories.map((folder) => join(folder, "hooks"));
  for (const folder of [configFolder(), dataFolder(), ...hooks]) ensureFolder(folder);
  const listings = await surveyRoots(roots);
  const lifted = liftedPaths(openings, home);
  const protectedPaths = findProtected(listings, project);
  const hiddenIn = (survey: readonly Listing[]): Promise<HiddenPaths> =>
    findHidden(survey, project, openings, workspace.skillPaths);
  const hidden = await hiddenIn(listings);
  const cwd = resolved(request.cwd);
  const plan = await planRules({
    ...project,
    command,
    programs,
    listings,
    workspace,
    protectedPaths,
    hidden,
    openings,
    lifted,
    deniedReads,
  });
  const baseline = { project, known: protectedPaths.map(({ identity }) => identity), lifted };

  const online = reach === "network";
  const loopback = online ? undefined : await joinLoopback(backend, roots, request.background === true);
  const network = online ? "host" : loopback ? "shared" : "none";
  const trace = env.GIT_TRACE2 === undefined ? attempt(traceGit) : undefined;
  const rules = trace ? [...plan.rules, trace.rule] : plan.rules;
  const layout: Layout = { ...arrange(rules), home, tempFolder, cwd, network };
  const temp = tmpdirFor(tempFolder);
  return {
    launch: {
      prefix: (loopback?.backend ?? backend)(layout),
      env: {
        ...(!online && NO_RETRIES),
        ...trace?.variables,
        ...env,
        ...(plan.excludes && excludesVariables(env, plan.excludes)),
        ...(process.platform === "darwin" && seatbeltVariables(layout, temp.path)),
        // These do not start with a cache that is read-only.
        ...(workspace.scratch && {
          GOCACHE: join(temp.path, "go-build"),
          UV_CACHE_DIR: join(temp.path, "uv"),
        }),
        TMPDIR: temp.path,
      },
    },
    listings,
    startMonitor: () => startMonitor({ listings, baseline, hidden, findHidden: hiddenIn }),
    explain: (outcome) => failureNotes(command, layout, outcome, trace?.stoppedHalfWay()),
    release(): void {
      loopback?.release();
      temp.release();
      trace?.release();
    },
  };
}
