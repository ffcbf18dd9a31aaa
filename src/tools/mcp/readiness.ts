import { unlessAborted } from "../../common/abort.ts";
import { writeCache } from "./catalog.ts";
import type { McpServer } from "./server.ts";
import { strings } from "./strings.ts";
import { waitAtMost } from "./waiting.ts";

const FIRST_WAIT_MS = 5000;
/** Nobody is kept waiting, and a short run has no later request for the tools to join. */
const UNATTENDED_WAIT_MS = 30_000;
const RELIST_WAIT_MS = 1000;
/** Loading the library and spawning would otherwise compete with the request that is being built. */
const START_DELAY_MS = 250;
const RETRY_AFTER_MS = 30_000;
const WARNING_LINES = 5;

export interface Reporter {
  readonly signal: AbortSignal;
  /** What the request is waiting for. */
  onStatus(message: string): void;
  onWarning(message: string): void;
}

/** Decides how long a request waits for one server's tools, and warns once of its trouble. */
export class Readiness {
  readonly server: McpServer;
  /** The sync that a request has set off. All requests share its one time-limited wait. */
  #pendingSync: { readonly wait: Promise<unknown> | undefined } | undefined;
  #retryAt = 0;
  #listsSlowly = false;
  #isKnown = false;
  #warning: "failed" | "slow" | undefined;

  constructor(server: McpServer) {
    this.server = server;
  }

  /** Undefined when there is nothing to wait for. */
  prepare(reporter: Reporter): Promise<unknown> | undefined {
    const { server } = this;
    const wasGivenUpOn = server.wasSeenBefore && server.target.person !== undefined;
    this.#isKnown ||= wasGivenUpOn || server.catalog !== undefined || server.lastError !== undefined;
    if (server.isFresh) return undefined;
    if (!this.#isKnown) return this.#waitForFirstStart(reporter);
    if (this.#pendingSync) return this.#pendingSync.wait;
    if (server.state === "running") return this.#sync(this.#listsSlowly ? 0 : RELIST_WAIT_MS);
    if (server.state === "idle" || Date.now() >= this.#retryAt) {
      this.#pendingSync = { wait: undefined };
      setTimeout(() => this.#sync(0), START_DELAY_MS).unref();
    }
    return undefined;
  }

  warn(reporter: Reporter): void {
    const { state, catalog, target, lastError = "", log } = this.server;
    if (this.server.isStopped) return;
    if (state === "running") this.#warning = undefined;
    const trouble = state === "failed" || state === "signed-out" ? "failed" : catalog ? undefined : "slow";
    if (!trouble || trouble === this.#warning || this.#warning === "failed") return;
    this.#warning = trouble;
    const lines = log.tail().slice(-WARNING_LINES);
    const message =
      trouble === "slow" ? strings.slow(target.name) : strings.unavailable(target.name, lastError);
    reporter.onWarning([message, ...lines].join("\n  "));
  }

  /** Only here, when a server has just been added, may a request stop to ask for a sign-in. */
  async #waitForFirstStart({ signal, onStatus }: Reporter): Promise<void> {
    const { server } = this;
    onStatus(strings.waitingFor(server.target.name));
    const waitMs = server.target.person ? FIRST_WAIT_MS : UNATTENDED_WAIT_MS;
    await unlessAborted(Promise.resolve(this.#pendingSync?.wait ?? this.#sync(waitMs)), signal);
    this.#isKnown = true;
    // In the terminal every run is a new host, and each would wait again.
    if (server.state === "starting" && !server.catalog) writeCache(server.identity, "slow");
    if (server.state !== "signed-out" || !server.target.person) return;
    onStatus(strings.waitingForSignIn(server.target.name));
    await server.signIn(signal);
  }

  #sync(waitMs: number): Promise<unknown> | undefined {
    const relisting = this.server.state === "running";
    const began = Date.now();
    const done = this.server
      .sync()
      .catch(() => {})
      .then(() => {
        this.#pendingSync = undefined;
        this.#listsSlowly = relisting && Date.now() - began > RELIST_WAIT_MS;
        this.#retryAt = Date.now() + RETRY_AFTER_MS;
      });
    this.#pendingSync = { wait: waitMs ? waitAtMost(waitMs, done) : undefined };
    return this.#pendingSync.wait;
  }
}
