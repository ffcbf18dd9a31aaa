import Prism from "prismjs";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-diff.js";
import "prismjs/components/prism-docker.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-yaml.js";

// Left to itself, Prism would rewrite the page's code elements.
Prism.manual = true;

/** A run of code, with Prism's names for its kind. */
export interface Piece {
  readonly text: string;
  readonly kinds: string;
}

/** Other names of a grammar, and languages that a relative's grammar serves well enough. */
const NEAREST: Readonly<Record<string, string>> = {
  "c++": "cpp",
  cjs: "js",
  console: "bash",
  cs: "java",
  csharp: "java",
  dart: "java",
  golang: "go",
  ini: "toml",
  jsonc: "json",
  jsx: "js",
  kotlin: "java",
  less: "css",
  mjs: "js",
  patch: "diff",
  php: "clike",
  rs: "rust",
  scala: "java",
  scss: "css",
  svelte: "html",
  swift: "clike",
  tsx: "ts",
  vue: "html",
  zsh: "bash",
};

/** Some grammars take time that grows with the square of a line's length. */
const LONG_LINE = /^.{1000}/m;

/** The pieces of each line, line end included. Together they are exactly `code`. */
export function highlightLines(code: string, language: string): Piece[][] {
  const name = language.toLowerCase();
  const grammar = Prism.languages[NEAREST[name] ?? name];
  const tokens = typeof grammar === "object" && !LONG_LINE.test(code) ? Prism.tokenize(code, grammar) : code;
  const lines: Piece[][] = [];
  for (const piece of flatten(tokens, "")) {
    for (const text of piece.text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      if (lines.at(-1)?.at(-1)?.text.endsWith("\n") ?? true) lines.push([]);
      lines.at(-1)?.push({ text, kinds: piece.kinds });
    }
  }
  return lines;
}

function flatten(stream: Prism.TokenStream, kinds: string): Piece[] {
  if (typeof stream === "string") return [{ text: stream, kinds }];
  if (Array.isArray(stream)) return stream.flatMap((token) => flatten(token, kinds));
  // A diff's line is a token inside the one that says whether it was added.
  const own = [stream.type, stream.alias ?? []].flat().join(" ");
  return flatten(stream.content, stream.type === "line" ? kinds : own);
}
