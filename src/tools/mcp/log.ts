import type { McpServerConfig } from "../../config/mcp-server.ts";
import { type NamedValue, possibleSecrets } from "../../net/headers.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { plainText } from "../command/clean.ts";

const KEPT_CHARACTERS = 16_000;
const KEPT_LINES = 20;
const LINE_LENGTH = 400;

/** What a server says outside the protocol, made fit for people to read. */
export interface ServerLog {
  add(text: string): void;
  clear(): void;
  tail(): string[];
  /** Puts `${NAME}` in place of each value in the server's config that may be a secret. */
  redact(text: string): string;
}

export function createServerLog(config: McpServerConfig): ServerLog {
  let recent = "";
  const redact = (text: string): string =>
    secretsOf(config).reduce((rest, [name, value]) => rest.replaceAll(value, () => `\${${name}}`), text);
  return {
    add(text): void {
      recent = (recent + text).slice(-KEPT_CHARACTERS);
    },
    clear(): void {
      recent = "";
    },
    tail: () =>
      plainText(redact(recent))
        .split("\n")
        .filter((line) => line.trim())
        .slice(-KEPT_LINES)
        .map((line) => line.slice(0, LINE_LENGTH)),
    redact,
  };
}

function secretsOf(config: McpServerConfig): NamedValue[] {
  if (config.transport === "stdio")
    return possibleSecrets([...Object.entries(config.env), ...secretArguments(config.args)]);
  const named = Object.entries({ ...config.headers, clientSecret: config.oauth?.clientSecret ?? "" });
  return possibleSecrets([...named, ...(URL.parse(config.url)?.searchParams ?? [])]);
}

/** The values of options such as `--api-key`, and the passwords in addresses. */
function secretArguments(args: readonly string[]): NamedValue[] {
  return args.flatMap((arg, index): NamedValue[] => {
    const [, name, value = args[index + 1] ?? ""] = /^--?([\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (name === undefined) return [["password", URL.parse(arg)?.password ?? ""]];
    return name in scrubEnvironment({ [name]: value }) ? [] : [[name, value]];
  });
}
