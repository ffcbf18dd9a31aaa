import { basename, resolve, sep } from "node:path";
import { SettingsFailure } from "../common/failure.ts";
import { expandHome } from "../common/paths.ts";
import { safeUrl } from "./address.ts";
import { asObject, type Entry } from "./layer.ts";
import { type ServerEntry, serverSchema } from "./schema.ts";
import { strings } from "./strings.ts";
import { validate, withoutUnset } from "./validate.ts";
import { type Environment, headerValue, mapValues, refuseBareVariables, variable } from "./variables.ts";

/** A server's settings, with `${env:NAME}` already filled in. */
export type McpServerConfig = Address & { readonly toolLists?: ToolLists };

/** A tool is used if every list in `only` names it, and `except` does not. */
export interface ToolLists {
  readonly only: readonly (readonly string[])[];
  readonly except: readonly string[];
}

type Address =
  | {
      readonly transport: "stdio";
      readonly command: string;
      readonly args: readonly string[];
      readonly env: Readonly<Record<string, string>>;
      readonly cwd?: string;
    }
  | {
      readonly transport: "auto" | "streamable-http" | "sse";
      readonly url: string;
      readonly headers: Readonly<Record<string, string>>;
      readonly oauth?: OAuthClient;
    };

/** An application that was registered by hand. */
export interface OAuthClient {
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly privateKey?: string;
  readonly callbackPort?: number;
  readonly grant?: "authorization_code" | "client_credentials";
}

/** What the variables in its values stand for. */
interface VariableScope {
  readonly env: Environment;
  readonly home: string;
  /** The first workspace folder. */
  readonly root?: string;
}

/** Undefined for a disabled server. */
export function readServer(entry: Entry, scope: VariableScope): McpServerConfig | undefined {
  const where = strings.serverIn(entry.name, entry.source.label);
  const { type, envFile, ...written } = withoutUnset(asObject(entry.value, entry.source, entry.name));
  // Other tools write `enabled`, and a yes or no for `oauth`.
  if (written.disabled === true || written.enabled === false) return undefined;
  if (typeof written.oauth === "boolean") written.oauth = undefined;
  if (envFile) throw new SettingsFailure(`${where}: ${strings.unsupportedInput("envFile")}`);
  // `.mcp.json` and `.vscode/mcp.json` call the transport `type`.
  const server = validate(serverSchema, { transport: type, ...written }, where);
  const root = entry.source.root ?? scope.root;
  const fill = variableFiller({ ...scope, root }, entry.source.kind === "mcp-json", where);
  if (entry.source.kind !== "mcp-json") refuseBareVariables({ ...server.headers, ...server.oauth }, where);

  if (server.url && server.transport !== "stdio") {
    const { clientId, clientSecret, privateKey, ...oauth } = server.oauth ?? {};
    return {
      transport: server.transport === "http" ? "streamable-http" : (server.transport ?? "auto"),
      url: safeUrl(fill(server.url), where).href,
      headers: mapValues(server.headers, (value, name) => headerValue(name, fill(value), where)),
      ...(clientId && {
        oauth: {
          ...oauth,
          clientId: fill(clientId),
          clientSecret: clientSecret ? fill(clientSecret) : undefined,
          privateKey: privateKey ? fill(privateKey) : undefined,
        },
      }),
      ...toolListsOf(server),
    };
  }
  if (!server.command) throw new SettingsFailure(`${where}: ${strings.noCommandOrUrl}`);
  const path = (text: string): string => expandHome(fill(text), scope.home);
  return {
    transport: "stdio",
    command: path(server.command),
    args: (server.args ?? []).map(fill),
    env: mapValues(server.env, (value) => fill(String(value))),
    cwd: server.cwd ? resolve(root ?? scope.home, path(server.cwd)) : entry.source.root,
    ...toolListsOf(server),
  };
}

function toolListsOf(server: ServerEntry): Pick<McpServerConfig, "toolLists"> {
  const only = [server.tools, server.includeTools].filter((list) => list !== undefined);
  const except = [...(server.disabledTools ?? []), ...(server.excludeTools ?? [])];
  return only.length + except.length > 0 ? { toolLists: { only, except } } : {};
}

/** A bare `${NAME}` is a variable only in an `mcp.json`. Elsewhere it may be meant for a shell. */
function variableFiller(
  { env, home, root }: VariableScope,
  bareNames: boolean,
  where: string,
): (text: string) => string {
  const lookUp = (whole: string, name: string): string => {
    if (name.startsWith("env:")) return variable(name.slice(4), env, where);
    if (name.startsWith("input:")) throw new SettingsFailure(`${where}: ${strings.unsupportedInput(whole)}`);
    if (name === "userHome") return home;
    if (name === "/" || name === "pathSeparator") return sep;
    if (name === "workspaceFolder" || name === "workspaceFolderBasename") {
      if (root === undefined) throw new SettingsFailure(`${where}: ${strings.noWorkspace}`);
      return name === "workspaceFolder" ? root : basename(root);
    }
    const [, bare, fallback] = (bareNames && /^(\w+)(?::-(.*))?$/s.exec(name)) || [];
    if (bare === undefined) return whole;
    return fallback === undefined ? variable(bare, env, where) : env[bare] || fallback;
  };
  return (text) => text.replace(/\$\{([^}]+)\}/g, lookUp);
}
