import type { Client } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../common/abort.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import type { Person } from "../../common/person.ts";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import type { SecretStore } from "../../storage/secrets.ts";
import { plainText } from "../command/clean.ts";
import { type Catalog, readCache, writeCache } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import { ConnectionLost, SignInNeeded } from "./faults.ts";
import { createServerLog, type ServerLog } from "./log.ts";
import { strings } from "./strings.ts";
import { singleFlight } from "./waiting.ts";

const FRESH_FOR_MS = 5000;
/** The first may be an old one that was still under way. The second is asked for after the call began. */
const MOST_LISTINGS_PER_CALL = 2;
/** One to get in, and one for a wider scope. */
const MOST_SIGN_INS = 2;
const LONGEST_ERROR = 4000;

/** One server, and what it needs from the host. */
export interface Target {
  readonly name: string;
  readonly config: McpServerConfig;
  readonly roots: readonly string[];
  readonly secrets: SecretStore;
  readonly person?: Person;
  /** The product's, which servers are told. */
  readonly version: string;
}

type Phase =
  | { readonly name: "idle" | "starting" | "signed-out" | "failed" }
  | { readonly name: "running"; readonly connection: Connection };

export type ServerState = Phase["name"];

export interface UseOptions {
  readonly signal?: AbortSignal;
  /** Whether the person, if there is one, may be asked to sign in. */
  readonly interactive: boolean;
}

/** One server: started when it is needed, and again after it has gone. */
export class McpServer {
  readonly target: Target;
  readonly log: ServerLog;
  readonly identity: string;
  /** Whether an earlier host has waited for it. */
  readonly wasSeenBefore: boolean;
  /** Kept after a restart, for diagnostics. */
  lastError: string | undefined;
  /** The same object for as long as its content is the same. */
  catalog: Catalog | undefined;
  readonly #lifetime = new AbortController();
  #phase: Phase = { name: "idle" };
  #listedAt = Number.NEGATIVE_INFINITY;
  #expiries = 0;
  #starting: Promise<Connection> | undefined;

  constructor(target: Target) {
    this.target = target;
    this.log = createServerLog(target.config);
    this.identity = identityOf(target);
    const cached = readCache(this.identity);
    this.wasSeenBefore = cached !== undefined;
    this.catalog = cached === "slow" ? undefined : cached;
  }

  get state(): ServerState {
    this.#connection();
    return this.#phase.name;
  }

  get revision(): string | undefined {
    return this.#connection()?.revision;
  }

  get isStopped(): boolean {
    return this.#lifetime.signal.aborted;
  }

  get isFresh(): boolean {
    return this.state === "running" && Date.now() - this.#listedAt < FRESH_FOR_MS;
  }

  /** Starts the server if need be, and lists its tools. */
  readonly sync = singleFlight(async (): Promise<Connection> => {
    const running = this.#connection();
    try {
      if (running) return await this.#list(running);
    } catch (error) {
      if (!(error instanceof ConnectionLost || error instanceof SignInNeeded)) throw this.#recordError(error);
      await running?.close();
    }
    this.#starting = this.#start();
    return this.#starting;
  });

  /** Sends one request, when `catalog` is the live one. A request that may have arrived is never repeated. */
  async use<T>(send: (client: Client) => Promise<T>, { signal, interactive }: UseOptions): Promise<T> {
    for (let signIns = 0; ; signIns++) {
      try {
        return await (await this.#freshlyListed(signal)).request(send);
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof ConnectionLost) this.#expire();
        const person = interactive && signIns < MOST_SIGN_INS ? this.target.person : undefined;
        if (!(error instanceof SignInNeeded && person)) throw this.#recordError(error);
        await this.#authorize(error, person, signal);
      }
    }
  }

  /** Asks the person, if the server wants it. What went wrong is in `lastError`. */
  async signIn(signal?: AbortSignal): Promise<void> {
    await this.use(async () => {}, { signal, interactive: true }).catch(() => {});
  }

  /** It is not started again. */
  async stop(): Promise<void> {
    this.#lifetime.abort(new Failure(strings.stopped));
    await this.#connection()?.close();
    await this.#starting?.catch(() => {});
  }

  async #freshlyListed(signal: AbortSignal | undefined): Promise<Connection> {
    const staleUpTo = Date.now() - FRESH_FOR_MS;
    let connection = this.#connection();
    for (let listings = 0; ; listings++) {
      if (connection && (this.#listedAt > staleUpTo || listings === MOST_LISTINGS_PER_CALL))
        return connection;
      connection = await unlessAborted(this.sync(), signal);
    }
  }

  async #authorize(need: SignInNeeded, person: Person, signal: AbortSignal | undefined): Promise<void> {
    try {
      await need.signIn(person, AbortSignal.any([this.#lifetime.signal, ...(signal ? [signal] : [])]));
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#recordError(error);
    }
  }

  #connection(): Connection | undefined {
    if (this.#phase.name !== "running") return undefined;
    const { connection } = this.#phase;
    if (connection.closeReason === undefined) return connection;
    this.lastError = connection.closeReason;
    this.#phase = { name: "idle" };
    return undefined;
  }

  async #start(): Promise<Connection> {
    const { signal } = this.#lifetime;
    const wasSignedOut = this.#phase.name === "signed-out";
    this.#phase = { name: "starting" };
    let connection: Connection | undefined;
    try {
      const { connect } = await import("./connect.ts");
      const onToolsChanged = (): void => this.#expire();
      connection = await connect(this.target, {
        log: this.log,
        dialect: this.catalog?.dialect,
        signal,
        onToolsChanged,
      });
      await unlessAborted(this.#list(connection), signal);
      if (wasSignedOut) this.lastError = undefined;
      this.#phase = { name: "running", connection };
      return connection;
    } catch (error) {
      await connection?.close();
      this.#phase = { name: error instanceof SignInNeeded ? "signed-out" : "failed" };
      if (this.#phase.name === "failed" && !signal.aborted) this.#setCatalog(undefined);
      throw this.#recordError(error);
    }
  }

  async #list(connection: Connection): Promise<Connection> {
    const expiries = this.#expiries;
    // A slow answer may be as old as its question.
    const askedAt = Date.now();
    this.#setCatalog(await connection.catalog());
    // A notice that came meanwhile may be about a later change.
    if (expiries === this.#expiries) this.#listedAt = askedAt;
    return connection;
  }

  #expire(): void {
    this.#expiries++;
    this.#listedAt = Number.NEGATIVE_INFINITY;
  }

  #setCatalog(catalog: Catalog | undefined): void {
    if (JSON.stringify(catalog) === JSON.stringify(this.catalog)) return;
    this.catalog = catalog;
    writeCache(this.identity, catalog);
  }

  #recordError(error: unknown): Failure {
    const failure = error instanceof Failure ? error : new Failure(messageOf(error));
    failure.message = plainText(this.log.redact(failure.message)).slice(0, LONGEST_ERROR);
    this.lastError = failure.message;
    return failure;
  }
}

/** Equal for two targets that are the same server. A program's tools may depend on its folders. */
export function identityOf({ config, roots }: Target): string {
  return JSON.stringify([config, config.transport === "stdio" && roots]);
}

export function serverNamed(servers: readonly McpServer[], name: string): McpServer {
  const server = servers.find(({ target }) => target.name === name);
  if (!server) throw new Failure(strings.unknownServer(name));
  return server;
}
