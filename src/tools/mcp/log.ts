import type { ResultContent } from "../../common/content.ts";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import { type NamedValue, possibleSecrets } from "../../net/headers.ts";
import { keysInArguments, keysInValues } from "../../policy/keys-in-settings.ts";
import { plainText } from "../command/clean.ts";
import { contentWithMarks, type Marks, marksFor, spellingsOf, withMarks } from "../hidden-keys.ts";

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
  /** As `redact` for an error. Other content is data, and loses only what is surely a key. */
  redactContent(part: ResultContent, isError?: boolean): ResultContent;
}

export function createServerLog(config: McpServerConfig): ServerLog {
  let recent = "";
  const { keys, others } = secretsOf(config);
  const inErrors = namesFor([...keys, ...others]);
  const inData = marksFor(keys);
  const redact = (text: string): string => withMarks(text, inErrors);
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
    redactContent: (part, isError) => contentWithMarks(part, isError ? inErrors : inData),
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

/** Of two names for one value, the first counts. */
function namesFor(values: readonly NamedValue[]): Marks {
  return new Map(
    possibleSecrets(values)
      .flatMap(([name, value]) => spellingsOf(value).map((spelling) => [spelling, `\${${name}}`] as const))
      .reverse(),
  );
}
