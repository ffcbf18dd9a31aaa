import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

/** One top-level block: a paragraph, a whole list, a table. */
export type Block = readonly Token[];

/** What has been read of a text that may still grow. */
export interface PartialParse {
  /** The start of the text, which no later word can change, and its blocks. */
  readonly settled: { readonly text: string; readonly blocks: readonly Block[] };
  readonly blocks: readonly Block[];
}

// A new block can still join the one before it, as `2` does a list once its dot has come.
const OPEN_BLOCKS = 2;

let parser: MarkdownIt | undefined;

function createParser(): MarkdownIt {
  const created = markdownIt({ html: false, linkify: true, breaks: true }).use(cjkFriendly);
  // `README.md` and `main.rs` are files far more often than sites.
  created.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  // Every link is parsed. `targets.ts` decides which of them can be followed.
  created.validateLink = () => true;
  return created;
}

/** The lines such as `[name]: address`, which every part of a long text needs. */
export function linkDefinitions(text: string): string {
  return text.match(/^ {0,3}\[[^\]\n]+\]:.*/gm)?.join("\n\n") ?? "";
}

export function parseBlocks(text: string, definitions = ""): Block[] {
  parser ??= createParser();
  const environment = {};
  parser.parse(definitions, environment);
  const blocks: Token[][] = [];
  for (const token of parser.parse(text, environment)) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([token]);
    else blocks.at(-1)?.push(token);
  }
  return blocks;
}

/** Parses only what follows the settled blocks, which stay the same objects. */
export function parseMore(before: PartialParse | undefined, text: string): PartialParse {
  const settled = before && text.startsWith(before.settled.text) ? before.settled : { text: "", blocks: [] };
  const tail = text.slice(settled.text.length);
  const fresh = parseBlocks(tail);
  const blocks = [...settled.blocks, ...fresh];
  const openLine = fresh.at(-OPEN_BLOCKS)?.[0]?.map?.[0] ?? 0;
  if (fresh.length <= OPEN_BLOCKS) return { settled, blocks };
  const finished = tail.split(/(?<=\n|\r(?!\n))/, openLine).join("");
  return { settled: { text: settled.text + finished, blocks: blocks.slice(0, -OPEN_BLOCKS) }, blocks };
}
