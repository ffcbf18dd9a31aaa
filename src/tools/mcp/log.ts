import { isAbsolute } from "node:path";
import type { ResultContent } from "../../common/content.ts";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import { type NamedValue, possibleSecrets } from "../../net/headers.ts";
import { keysInArguments, keysInValues } from "../../policy/keys-in-settings.ts";
import { plainText } from "../command/clean.ts";

const KEPT_CHARACTERS = 16_000;
const KEPT_LINES = 20;
const LINE_LENGTH = 400;
/** A shorter password, such as `postgres`, may also be a word of the data. */
const SHORTEST_KEY_IN_DATA = 16;

/** What a server says outside the protocol, made fit for people to read. */
export interface ServerLog {
  add(text: string): void;
  clear(): void;
  tail(): string[];
  /** Puts `${NAME}` in place of each value in the server's config that may be a secret. */
  redact(text: string): string;
  /** As `redact` for an error. Other content is data, and loses only what is surely a key. */
  redactContent(part: ResultContent, isError?: boolean): ResultContent;
}

export function createServerLog(config: McpServerConfig): ServerLog {
  let recent = "";
  const { keys, others } = secretsOf(config);
  const redact = hider(possibleSecrets([...keys, ...others]));
  const redactData = hider(
    possibleSecrets(keys).filter(([, value]) => value.length >= SHORTEST_KEY_IN_DATA && !isAbsolute(value)),
  );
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
    redactContent: (part, isError) =>
      part.type === "text" ? { ...part, text: (isError ? redact : redactData)(part.text) } : part,
  };
}

/** `keys` are known by their names or places. `others` may as well be folders or plain options. */
function secretsOf(config: McpServerConfig): Record<"keys" | "others", NamedValue[]> {
  if (config.transport === "stdio")
    return {
      keys: [...keysInValues(config.env), ...keysInArguments(config.args)],
      others: Object.entries(config.env),
    };
  const { url, headers, oauth } = config;
  return {
    keys: keysInValues({ ...headers, url, clientSecret: oauth?.clientSecret ?? "" }),
    others: [...Object.entries(headers), ...(URL.parse(url)?.searchParams ?? [])],
  };
}

function hider(secrets: readonly NamedValue[]): (text: string) => string {
  const spellings = secrets
    .flatMap(([name, value]) =>
      [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)].map(
        (spelling): NamedValue => [name, spelling],
      ),
    )
    // One may hold another, and would be left half shown.
    .sort(([, a], [, b]) => b.length - a.length);
  return (text) =>
    spellings.reduce((rest, [name, value]) => rest.replaceAll(value, () => `\${${name}}`), text);
}
