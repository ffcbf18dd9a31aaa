const COMMENT = /^[ \t]*(?:\/\/|#|\{?\/\*|<!--|--|;|%)(.{3,120})$/gm;
const DOTS_FIRST = /^[^\p{L}\d]*(?:\.\.\.|…)/u;
const DOTS_LAST = /(?:\.\.\.|…)[^\p{L}\d]*$/u;
const CODE = "(?:code|function|method|implementation|import)s?";
const PARTS = `(?:${CODE}|(?:file|content|class|component|test)s?)`;
const OTHERS = "^(?:the |all |keep )*(?:rest of(?: the| your)?|existing|remaining|previous|original|other)";
const KEPT = "(?:unchanged|the same|as before|omitted(?: for brevity)?|不变|省略)";

/** By how many of its ends have dots. The fewer, the plainer a comment's words must be. */
const PLACEHOLDERS = [
  new RegExp(
    `(?:${OTHERS} ${CODE}|^(?:the )?rest of(?: the| your)? ${PARTS}(?: is| are)?) (?:remains? |stays? |goes )?(?:${KEPT}|here)$`,
  ),
  new RegExp(`${OTHERS} (?:${PARTS}(?: here| goes here)?|.*${KEPT})$|^${KEPT}$|^(?:其余|其他|原有|现有)代码`),
  new RegExp(`${OTHERS}\\b|${KEPT}|^(?:其余|其他|原有|现有)`),
];

/** After dots, a word or two can name any part, as in `... existing fields`. A sentence that goes on has more. */
const NAMED_PART = new RegExp(`${OTHERS}(?: \\S+){1,2}$`);

/** A new comment that stands in for text which the change drops, such as `// ... existing code ...`. */
export function newPlaceholder(before: string, after: string): string | undefined {
  const found = Array.from(after.matchAll(COMMENT)).find(
    ([line, comment = ""]) => isPlaceholder(comment) && !before.includes(line.trim()),
  );
  return found && dropsLines(before, after) ? found[0].trim() : undefined;
}

/** A line that was only moved or indented is still there. */
function dropsLines(before: string, after: string): boolean {
  const [old = [], kept = []] = [before, after].map((text) => text.match(/\S(?:.*\S)?/g)?.sort());
  return kept.reduce((found, line) => found + Number(line === old[found]), 0) < old.length;
}

function isPlaceholder(comment: string): boolean {
  const words = (comment.toLowerCase().match(/\p{L}+/gu) ?? []).join(" ");
  if (DOTS_FIRST.test(comment) && NAMED_PART.test(words)) return true;
  const ends = Number(DOTS_FIRST.test(comment)) + Number(DOTS_LAST.test(comment));
  return PLACEHOLDERS.slice(0, ends + 1).some((pattern) => pattern.test(words));
}
