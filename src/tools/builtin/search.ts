import { isAscii } from "node:buffer";
import { Failure } from "../../common/failure.ts";
import { escapeRegExp } from "../../common/regexp.ts";
import { type PreparedCall, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { isSettingsFile, learnKeys } from "../workspace-keys.ts";
import { contentFilter } from "./content-filter.ts";
import { configuredEncoding, decode, type Encoding, encode, encodingOf, UTF8 } from "./encoding.ts";
import { noFileMatches } from "./glob.ts";
import { displayPath, readEffects, startsOf, type Target } from "./paths.ts";
import { printable, sizeOfLine, takeEvenly } from "./result-text.ts";
import { throughTempFolder } from "./temp-paths.ts";
import { latin1ToUtf8, type Selection, walk } from "./walk.ts";

/** Well under the limit of a result: past this, a narrower query serves the model better than more hits. */
const BUDGET_BYTES = 20_000;
const MATCHES_PER_FILE = 30;
const COLUMNS = 300;

/** `path NUL line:column:text` for a match, and `path NUL line-text` for its context. */
const OUTPUT_LINE = /^([^\0]+)\0(\d+)(?::(\d+):|-)(.*?)( \[\.\.\. [^\]]*\])?\r?$/s;

interface SearchInput extends Selection {
  readonly query: string;
  readonly regex?: boolean | undefined;
  readonly ignore_case?: boolean | undefined;
  readonly context?: number | undefined;
}

interface FileHits {
  readonly shown: string;
  readonly mayHoldKeys: boolean;
  readonly lines: string[];
  matches: number;
}

export function prepareSearch(workspace: Workspace, input: SearchInput): PreparedCall {
  if (!/^[^\0\r\n]{1,2000}$/.test(input.query))
    throw new Failure("The query must be one line of text, of 1 to 2000 characters.");
  const starts = startsOf(workspace.roots, throughTempFolder(workspace, input.path));
  return {
    effects: readEffects(starts),
    summary: `search_files ${JSON.stringify(input.query)}${input.path ? ` ${starts[0]?.shown}` : ""}`,
    async run({ signal }): Promise<ToolOutput> {
      const found = await Promise.all(
        starts.map((start) => searchOne(workspace, start, starts, input, signal)),
      );
      const shares = takeEvenly(found, BUDGET_BYTES);
      const cut = starts.filter((_, index) => shares[index]?.length !== found[index]?.length);
      const lines = shares.flat();
      if (cut.length > 0) {
        const where = starts.length > 1 ? ` in ${cut.map(({ shown }) => shown).join(", ")}` : "";
        lines.push(`[More matches${where} were left out. Narrow the query, path or glob.]`);
      }
      if (lines.length > 0) return textOutput(lines.join("\n"));
      const none =
        input.glob && !(await selectsAny(workspace, starts, input, signal))
          ? `${noFileMatches(input.glob)} Nothing was searched.`
          : noMatches(input);
      return textOutput(input.include_ignored ? none : `${none} Ignored files were skipped.`);
    },
  };
}

/** Gathers a little more than the whole budget, because the other roots may need none of it. */
async function searchOne(
  workspace: Workspace,
  start: Target,
  starts: readonly Target[],
  input: SearchInput,
  signal: AbortSignal,
): Promise<string[]> {
  const files = walk(workspace, start, starts, input);
  const encoding = await configuredEncoding(workspace, start.path);
  // A file that the call names has passed the gate, perhaps by the user's own approval.
  const mayShow = contentFilter(files.isFolder ? workspace : { ...workspace, mayRead: undefined });
  if (!files.isFolder && !(await mayShow(start.path)))
    throw new Failure(`${start.shown} is sensitive, and a search never shows what such a file holds.`);
  const most = files.isFolder ? MATCHES_PER_FILE : Number.POSITIVE_INFINITY;
  const options = await searchOptions(input, encoding, most);
  // A file that may not be shown leaves no trace at all: even a count would let a query probe its content.
  const byName = new Map<string, FileHits | undefined>();
  let size = 0;
  search: for await (const batch of files.lines(options, signal))
    for (const output of batch) {
      const [, name, number, column, bytes = "", omission] = OUTPUT_LINE.exec(output) ?? [];
      if (name === undefined) continue;
      if (!byName.has(name)) {
        const path = files.select(latin1ToUtf8(name));
        const shown = path && (await mayShow(path)) && printable(displayPath(workspace.roots, path));
        if (shown) learnKeys(path);
        byName.set(
          name,
          shown ? { shown, mayHoldKeys: isSettingsFile(path), lines: [], matches: 0 } : undefined,
        );
      }
      const hits = byName.get(name);
      if (!hits || hits.matches > most) continue;
      if (column) hits.matches++;
      const mark = column ? ":" : "-";
      const cut = omission ? ` [line cut${column ? `; the match is near column ${column}` : ""}]` : "";
      // Half of a key would not be known for one.
      const kept = omission && hits.mayHoldKeys ? bytes.replace(/[^"]*$/, "") : bytes;
      const line =
        hits.matches > most
          ? `[${hits.shown} has more matches. Give it as the path to see them.]`
          : `${hits.shown}${mark}${number}${mark}${await lineText(kept, encoding)}${cut}`;
      hits.lines.push(line);
      size += sizeOfLine(line);
      if (size > BUDGET_BYTES) break search;
    }
  return [...byName.values()]
    .filter((hits) => hits !== undefined)
    .sort((a, b) => (a.shown < b.shown ? -1 : 1))
    .flatMap(({ lines }) => lines);
}

async function searchOptions(input: SearchInput, encoding: Encoding, most: number): Promise<string[]> {
  return [
    ...["--null", "--with-filename", "--no-heading", "--line-number", "--column", "--crlf"],
    ...[`--max-columns=${COLUMNS}`, "--max-columns-preview", `--context=${input.context ?? 0}`],
    ...(Number.isFinite(most) ? [`--max-count=${most + 1}`] : []),
    // Look-around and backreferences need ripgrep's other engine.
    ...(input.regex ? ["--engine=auto"] : []),
    ...(input.ignore_case ? ["--ignore-case"] : []),
    ...(await patternsOf(input, encoding)).map((pattern) => `--regexp=${pattern}`),
  ];
}

/** Plain text is also looked for as the bytes that `files.encoding` gives it. ripgrep itself reads UTF-16. */
async function patternsOf({ query, regex }: SearchInput, encoding: Encoding): Promise<string[]> {
  if (regex) return [query];
  const literal = escapeRegExp(query);
  if (encoding.name === UTF8.name || encoding.bom || isAscii(Buffer.from(query))) return [literal];
  const bytes = await encode(query, encoding);
  if ((await decode(bytes, encoding)) !== query) return [literal];
  return [literal, `(?-ui:${bytes.toString("hex").replace(/../g, "\\x$&")})`];
}

async function lineText(latin1: string, configured: Encoding): Promise<string> {
  const bytes = Buffer.from(latin1, "latin1");
  const encoding = await encodingOf(bytes, configured.bom ? UTF8 : configured);
  return printable(await decode(bytes, encoding ?? UTF8));
}

async function selectsAny(
  workspace: Workspace,
  starts: readonly Target[],
  selection: Selection,
  signal: AbortSignal,
): Promise<boolean> {
  for (const start of starts) {
    const files = walk(workspace, start, starts, selection);
    for await (const names of files.lines(["--files"], signal))
      if (names.some((name) => files.select(latin1ToUtf8(name)))) return true;
  }
  return false;
}

function noMatches({ query, regex }: SearchInput): string {
  const hints = ["No matches."];
  if (!regex && /[|\\^$*+?]|\[.+\]|\{\d/.test(query))
    hints.push("The query was taken as plain text; for a pattern, set regex.");
  if (regex && query.includes("\\|")) hints.push("\\| is a literal bar; for alternatives, use |.");
  if (query.includes("\\n")) hints.push("A match cannot span lines.");
  if (!isAscii(Buffer.from(query)))
    hints.push(
      "Files in a legacy encoding such as GBK match only if files.encoding names it, and never a regex.",
    );
  return hints.join(" ");
}
