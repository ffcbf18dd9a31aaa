// Styles a reply line by line as it streams. Nothing is redrawn, so rows that have scrolled away do not matter.
import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { visible } from "../../../common/visible.ts";
import { type Style, styled } from "./output.ts";

interface Span {
  readonly text: string;
  readonly styles: readonly Style[];
}

const INLINE_STYLES: Readonly<Record<string, Style>> = { strong: "bold", em: "italic", s: "strike" };

/** The start of a line that could still become a heading, a list item, a rule or a fence. */
const UNDECIDED_START = /^[\s\d#>*+\-_.)]*(?:[`~]{1,2}|(?:```|~~~).*)?$/s;
/** A last character that the next one gives its meaning. */
const UNDECIDED_END = /[*_~`\\\r]$/;
/** Markup that was left as text, and that a later character could still close. */
const UNCLOSED = /`|(?:\*|~~|(?<![\p{L}\p{N}_])_)(?!\s)/u;
/** After this, a mark is more likely code than emphasis, as in `2*3*4` or a glob. So are those of `__init__`. */
const INSIDE_NAME = /[\w/\\]$/;

/** Returns what takes the next piece of a reply. It holds back only open markup, at most until its line ends. */
export function markdownWriter(write: (styledText: string) => void): (piece: string) => void {
  // Links, tables and HTML stay as they were written, so that no address is hidden.
  const markdown = markdownIt("zero")
    .enable(["heading", "list", "blockquote", "hr", "fence", "code"])
    .enable(["emphasis", "strikethrough", "backticks", "escape"])
    .disable("text_join")
    .use(cjkFriendly);
  /** The earlier lines that decide what this one is: those of its block or list item, less the code. */
  let above: string[] = [];
  let line = "";
  let written = 0;

  function show(ending: "" | "\n"): void {
    const source = visible(line.replace(/\r$/, ""));
    const tokens: Token[] = [];
    markdown.block.parse(`${[...above, source].join("\n")}\n`, markdown, {}, tokens);
    const block = tokens.findLast(({ map }) => map && map[1] > above.length);
    const spans = lineSpans(markdown, source, block);
    const isOpen = ({ text, styles }: Span): boolean => !styles.includes("code") && UNCLOSED.test(text);
    if (!ending && spans.some(isOpen)) return;
    let offset = 0;
    for (const { text, styles } of spans) {
      write(styled(text.slice(Math.max(0, written - offset)), styles));
      offset += text.length;
    }
    written = ending ? 0 : offset;
    if (!ending) return;
    write(ending);
    line = "";
    if (tokens.some(({ level, map }) => level <= 1 && map?.[0] === above.length)) above = [source];
    else if (!isCode(block)) above.push(source);
  }

  return (piece) => {
    for (const part of piece.split(/(\n)/)) {
      if (part === "\n") show(part);
      else line += part;
    }
    if (!UNDECIDED_START.test(line) && !UNDECIDED_END.test(line)) show("");
  };
}

/** `block` is the innermost one that holds the line. */
function lineSpans(markdown: MarkdownIt, line: string, block: Token | undefined): Span[] {
  if (isCode(block)) return [{ text: line, styles: ["code"] }];
  const content = block?.type === "inline" && block.content.split("\n").at(-1)?.trim();
  if (!content) return [{ text: line, styles: ["dim"] }];
  const start = line.lastIndexOf(content);
  const markers = line.slice(0, start);
  const styles: Style[] = markers.includes("#") ? ["heading"] : [];
  const bullets = markers.replace(/#+\s*/, "").replace(/[-*+]/g, "•").replaceAll(">", "│");
  const spans: Span[] = [{ text: bullets, styles: [] }];
  const [inline] = markdown.parseInline(line.slice(start), {});
  const opened: (Style | "text")[] = [];
  let before = "";
  const add = (text: string, ...own: Style[]): void => {
    spans.push({ text, styles: [...styles, ...opened.filter((style) => style !== "text"), ...own] });
    before += text;
  };
  for (const { type, tag, nesting, markup, content, info } of inline?.children ?? []) {
    const style = INLINE_STYLES[tag];
    if (type === "code_inline") add(content, "code");
    // The backslash may be that of a Windows path or a regular expression.
    else if (!style) add(info === "escape" ? markup : content);
    else if (nesting > 0) {
      const isText = markup === "__" || INSIDE_NAME.test(before);
      if (isText) add(markup);
      opened.push(isText ? "text" : style);
    } else if (opened.pop() === "text") add(markup);
  }
  return spans;
}

/** As opposed to the lines of the fence itself. Earlier lines of code were not parsed. */
function isCode(block: Token | undefined): boolean {
  return block?.type === "code_block" || (block?.type === "fence" && block.content !== "");
}
