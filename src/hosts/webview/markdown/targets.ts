const LINE = /(?::\d+(?:[:-]\d+)?|#L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)$/;
const DRIVE = /^[a-z]:(?=[\\/])/i;
const PATH = /^(?:[a-z]:[\\/]|[\\/])?(?:[\p{L}\p{N}_.@~+()[\]-]+[\\/])*[\p{L}\p{N}_.@+[\]-]+$/iu;
const EXTENSION = /\.[a-z][a-z\d]{0,9}$/i;
const SITE = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|cn)(?:\/|$)/i;
/** With no folder and no line, only these tell a file from `console.log`. */
const USUAL_EXTENSION =
  /\w\.(?:[cm]?[jt]sx?|jsonc?|md|py|rs|go|java|kt|swift|[ch]|cc|[ch]pp|cs|rb|php|sh|ps1|sql|s?css|html|vue|svelte|xml|ya?ml|toml|ini|txt)$/;
const WORD = /[\w.@~+\\/:#-]*\w|[.@~+\\/:#-]+/g;

export function isWeb(target: string): boolean {
  return /^https?:\/\//i.test(target);
}

/** A web address or a path. Undefined for any other scheme, since one such as `command:` acts. */
export function linkTarget(href: string): string | undefined {
  if (isWeb(href)) return href;
  const place = decoded(href).replace(/^file:\/\/(?:\/(?=[a-z]:)|(?=\/))/i, "");
  const path = place.replace(LINE, "");
  // Two slashes name another machine, which Windows would contact and log in to.
  if (/^(?:[\\/]{2}|#|$)|:/.test(path.replace(DRIVE, ""))) return undefined;
  return path === place ? path.replace(/#.*/, "") : withFirstLine(place);
}

/** For inline code that is a path and nothing else. */
export function pathInCode(code: string): string | undefined {
  return isPlainlyPath(code) || (PATH.test(code) && USUAL_EXTENSION.test(code))
    ? withFirstLine(code)
    : undefined;
}

/** Cuts prose at its paths. There a name needs a folder or a line, or "Node.js" would be one. */
export function splitAtPaths(text: string): { text: string; target?: string }[] {
  const pieces: ReturnType<typeof splitAtPaths> = [];
  let from = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!isPlainlyPath(word)) continue;
    pieces.push({ text: text.slice(from, index) }, { text: word, target: withFirstLine(word) });
    from = index + word.length;
  }
  return [...pieces, { text: text.slice(from) }];
}

function isPlainlyPath(place: string): boolean {
  const path = place.replace(LINE, "");
  const located = path !== place || /[\\/]/.test(path);
  return located && EXTENSION.test(path) && PATH.test(path) && !SITE.test(path);
}

function withFirstLine(place: string): string {
  return place.replace(LINE, (lines) => `:${/\d+/.exec(lines)}`);
}

function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
