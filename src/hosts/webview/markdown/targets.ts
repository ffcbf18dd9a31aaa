/** A place in a file. The path is as written: absolute, or from any root. */
export interface FilePlace {
  readonly path: string;
  readonly line?: number;
}

type Target = { readonly kind: "web"; readonly url: string } | ({ readonly kind: "file" } & FilePlace);

const LINE = /(?::(\d+)(?:[:-]\d+)?|#L(\d+)(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)$/;
const PATH = /^(?:[a-z]:[\\/]|[\\/](?![\\/]))?(?:[\p{L}\p{N}_.@~+()[\]-]+[\\/])*[\p{L}\p{N}_.@+[\]-]+$/iu;
const EXTENSION = /\.[a-z][a-z\d]{0,9}$/i;
const SITE = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|cn)(?:\/|$)/i;
/** With no folder and no line, only these tell a file from `console.log`. */
const USUAL_EXTENSION =
  /\w\.(?:[cm]?[jt]sx?|jsonc?|md|py|rs|go|java|kt|swift|[ch]|cc|[ch]pp|cs|rb|php|sh|ps1|sql|s?css|html|vue|svelte|xml|ya?ml|toml|ini|txt)$/;
const WORD = /[\w.@~+\\/:#-]+/g;

/** What a link leads to. Undefined for any scheme that could do more than show a page, such as `command:`. */
export function linkTarget(href: string): Target | undefined {
  if (/^(?:https?:\/\/|mailto:)/i.test(href)) return { kind: "web", url: href };
  const { path, line } = splitLine(decoded(href).replace(/^file:\/\/(?:\/(?=[a-z]:)|(?=\/))/i, ""));
  // Two slashes name another machine, which Windows would contact and log in to.
  if (/^(?:[\\/]{2}|#|$)|:/.test(path.replace(/^[a-z]:(?=[\\/])/i, ""))) return undefined;
  return { kind: "file", path: path.replace(/#.*/, ""), line };
}

/** For inline code that is a path and nothing else. */
export function placeInCode(code: string): FilePlace | undefined {
  const place = splitLine(code);
  return isPlainlyPath(place) || (PATH.test(place.path) && USUAL_EXTENSION.test(place.path))
    ? place
    : undefined;
}

/** Cuts prose at its paths. There a name needs a folder or a line, or "Node.js" would be one. */
export function splitAtPaths(text: string): (string | { text: string; place: FilePlace })[] {
  const pieces: ReturnType<typeof splitAtPaths> = [];
  let from = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const name = word.slice(0, word.split("").findLastIndex((character) => /\w/.test(character)) + 1);
    const place = splitLine(name);
    if (!isPlainlyPath(place)) continue;
    pieces.push(text.slice(from, index), { text: name, place });
    from = index + name.length;
  }
  return [...pieces, text.slice(from)];
}

function isPlainlyPath({ path, line }: FilePlace): boolean {
  const located = line !== undefined || /[\\/]/.test(path);
  return located && EXTENSION.test(path) && PATH.test(path) && !SITE.test(path);
}

function splitLine(text: string): FilePlace {
  const match = LINE.exec(text);
  return match ? { path: text.slice(0, match.index), line: Number(match[1] ?? match[2]) } : { path: text };
}

export function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
