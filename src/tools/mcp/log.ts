import { stripVTControlCharacters } from "node:util";
import type { McpServerConfig } from "../../config/mcp-server.ts";

const KEPT_CHARACTERS = 16_000;
const KEPT_LINES = 20;
const LINE_LENGTH = 400;
/** Shorter values, such as `true` or a port, are no secrets, and occur by chance. */
const SHORTEST_SECRET = 8;

/** What a server says outside the protocol, made fit for people to read. */
export interface ServerLog {
  add(text: string): void;
  clear(): void;
  tail(): string[];
  /** Puts `${NAME}` in place of each value of the server's `env` or `headers`. */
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
      printable(redact(recent))
        .split("\n")
        .filter((line) => line.trim())
        .slice(-KEPT_LINES)
        .map((line) => line.slice(0, LINE_LENGTH)),
    redact,
  };
}

/** A server's words reach the terminal, where control characters would act. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

function secretsOf(config: McpServerConfig): [name: string, value: string][] {
  const named =
    config.transport === "stdio"
      ? Object.entries(config.env)
      : [...Object.entries(config.headers), ...(URL.parse(config.url)?.searchParams ?? [])];
  return named
    .map(([name, value]): [string, string] => [name, value.replace(/^(Bearer|Basic) /i, "")])
    .filter(([, value]) => value.length >= SHORTEST_SECRET);
}
