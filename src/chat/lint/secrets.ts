import type { Finding, Span } from "./finding.ts";
import { strings } from "./strings.ts";

const REDACTED = "[redacted]";

/** Tokens that their issuer marks with a prefix. */
const PREFIXED = [
  /sk-[\w-]{20,}/,
  /[sr]k_live_\w{20,}/,
  /(?:gh[pousr]|github_pat|gsk|hf|npm)_\w{30,}/,
  /(?:xai|glpat|pypi|xox[abprs])-[\w-]{20,}/,
  /AIza[\w-]{35}/,
  /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
];
const TOKEN = new RegExp(`(?<![\\w-])(?:${PREFIXED.map(({ source }) => source).join("|")})`, "g");
const AWS_KEY = /\bA[KS]IA[A-Z\d]{16}\b/g;
const NAMED =
  /(?:api[_-]?key|secret(?:_access)?(?:_key)?|(?:access|auth)[_-]?token)["']? ?[:=] ?["']?([\w+/=-]{24,})|\bBearer ([\w+/=.-]{24,})/gi;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)+((?:[A-Za-z\d+/=]{16,}(?:\s|\\n)*)+)/g;
const PLACEHOLDER = /example|your|placeholder|redacted|x{6}|\.{3}/i;

export function secretsIn(text: string): Finding[] {
  return secretSpans(text).map((span) => ({
    code: "secret",
    severity: "error",
    ...span,
    message: strings.secret,
    fix: { title: strings.redact, edit: { ...span, insert: REDACTED } },
  }));
}

/** For a message that quotes the chat. */
export function withoutSecrets(text: string): string {
  return secretSpans(text).reduceRight(
    (rest, { from, to }) => rest.slice(0, from) + REDACTED + rest.slice(to),
    text,
  );
}

/** In order, and none inside another. */
function secretSpans(text: string): Span[] {
  const find = (pattern: RegExp, isReal: (secret: string) => boolean): Span[] =>
    [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: first, 2: second, index }) => {
      const secret = (first ?? second ?? whole).trimEnd();
      const to = index + whole.trimEnd().length;
      return isReal(secret) ? { from: to - secret.length, to } : [];
    });
  const spans = [
    ...find(TOKEN, looksRandom),
    ...find(NAMED, looksRandom),
    ...find(AWS_KEY, (key) => !PLACEHOLDER.test(key)),
    ...find(PRIVATE_KEY, () => true),
  ].sort((a, b) => a.from - b.from || b.to - a.to);
  let end = 0;
  return spans.filter(({ from, to }) => {
    if (from < end) return false;
    end = to;
    return true;
  });
}

/** A name in code, such as `sk-fading-circle-container`, is short words with no digit among their letters. */
function looksRandom(secret: string): boolean {
  const runs = secret.match(/[A-Za-z\d]{12,}/g) ?? [];
  const isMixed = (run: string): boolean => /\d[A-Za-z]|[A-Za-z]\d|[A-Z]{2}[a-z]+[A-Z]{2}/.test(run);
  return runs.some(isMixed) && new Set(secret).size >= 10 && !PLACEHOLDER.test(secret);
}
