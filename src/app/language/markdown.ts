import markdownIt, { type MarkdownIt } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

/** From code to its HTML. */
export type Highlight = (code: string, language: string) => string;

/** Names no scheme and no host. */
export const LOCAL = /^(?![a-z][a-z\d+.-]*:|\/\/)/i;
const OTHER_THAN_SPANS = /<(?!\/span>|span class="[\w -]*">)/;

/**
 * The parser is not the host's, whose HTML and plugins could fetch an address that a model made up, and so
 * send off whatever it had read.
 */
export function safeMarkdown(highlight: Highlight): MarkdownIt {
  const markdown = markdownIt({
    html: false,
    linkify: true,
    breaks: true,
    highlight(code, language): string {
      const html = highlight(code, language);
      return OTHER_THAN_SPANS.test(html) ? "" : html;
    },
  }).use(cjkFriendly);
  markdown.linkify.set({ fuzzyLink: false });
  const { escapeHtml } = markdown.utils;
  markdown.renderer.rules.image = (tokens, index) => {
    const source = escapeHtml(String(tokens[index]?.attrGet("src")));
    const label = escapeHtml(tokens[index]?.content ?? "");
    return LOCAL.test(source)
      ? `<img src="${source}" alt="${label}">`
      : `<a href="${source}">${label || source}</a>`;
  };
  return markdown;
}
