import { matchesLoosely, matchesPrefix, mayMatchLoosely, programName } from "./command-pattern.ts";
import type { PolicyContext } from "./context.ts";
import type { Verdict } from "./effect.ts";
import { type CommandTarget, type Finding, mayWrite } from "./finding.ts";
import { matchesName } from "./path-matching.ts";
import { ruleProblems } from "./strings.ts";
import type { Row } from "./table.ts";

/** What is wrong with a rule from the settings, if anything. */
export function ruleProblem(rule: string): string | undefined {
  const { kind, pattern } = parseRule(rule);
  if (kind === undefined) return ruleProblems.kind(rule);
  if (pattern === "") return ruleProblems.empty(rule);
  if (kind === "run") return /[;&|<>()`"'\n]|:\*$/.test(pattern) ? ruleProblems.run(rule) : undefined;
  if (kind === "mcp") return /^(\*|.+\..+)$/.test(pattern) ? undefined : ruleProblems.mcp(rule);
  return /^!|\\[\w*.]|(^|\/)\.\.(\/|$)/.test(pattern) ? ruleProblems.glob(rule) : undefined;
}

/** The user's rules, as they apply to findings. */
export interface RuleBook {
  /** The first rule with this verdict that covers the finding. */
  covering(verdict: Verdict, finding: Finding): string | undefined;
  /** The first deny or ask rule that a command might break with what is known only when it runs. */
  possiblyBroken(finding: Finding): string | undefined;
}

export async function ruleBook(context: PolicyContext): Promise<RuleBook> {
  const hasGlobs = Object.values(context.rules).some((rules) =>
    rules.some((rule) => /^(read|write):/.test(rule)),
  );
  const globs = hasGlobs ? await import("./path-rules.ts") : undefined;
  const covers = (rule: string, allows: boolean, { target, row }: Finding): boolean => {
    const { kind, pattern } = parseRule(rule);
    if (target === undefined || pattern === "") return false;
    if (target.kind === "tool") return kind === "mcp" && matchesName(pattern, target.name);
    if (target.kind === "command") {
      const words = pattern.split(/\s+/);
      return kind === "run" && (allows ? allowsCommand(words, target, row) : forbidsCommand(words, target));
    }
    const own = mayWrite(target.access) ? "write" : "read";
    if (!globs || (kind !== own && !(kind === "read" && target.access === "any" && !allows))) return false;
    return allows
      ? globs.allowsPath(pattern, target, row, context)
      : globs.forbidsPath(pattern, target, context);
  };
  const mayCover = (rule: string, { row, why, target, searchedFolders = [] }: Finding): boolean => {
    const { kind, pattern } = parseRule(rule);
    if (row === "unresolved" || why === "downloadRun") return kind !== "mcp";
    if (kind === "read")
      return searchedFolders.some((folder) => globs?.reachesInto(pattern, folder, context));
    return (
      kind === "run" && target?.kind === "command" && mayMatchLoosely(pattern.split(/\s+/), target.words)
    );
  };
  return {
    covering: (verdict, finding) =>
      context.rules[verdict].find((rule) => covers(rule, verdict === "allow", finding)),
    possiblyBroken: (finding) =>
      (["deny", "ask"] as const).flatMap((verdict) =>
        context.rules[verdict].filter((rule) => mayCover(rule, finding)).map((rule) => `${verdict} ${rule}`),
      )[0],
  };
}

/** The globs of the `read:` rules that deny. */
export function deniedReads({ rules }: PolicyContext): string[] {
  return rules.deny
    .map(parseRule)
    .flatMap(({ kind, pattern }) => (kind === "read" && pattern ? pattern : []));
}

function parseRule(rule: string): { kind?: string; pattern: string } {
  const [, kind, pattern = ""] = /^(run|read|write|mcp):(.*)$/s.exec(rule) ?? [];
  return { kind, pattern: pattern.trim() };
}

/** `run:npx` covers what npx runs, but what is dangerous must be named, as in `run:npx rimraf`. */
function allowsCommand(pattern: readonly string[], { words, wrappers }: CommandTarget, row: Row): boolean {
  if (row === "unresolved") return false;
  if (matchesPrefix(pattern, words)) return true;
  const named = pattern.map(programName).includes(programName(words[0] ?? ""));
  return (row !== "dangerous" || named) && wrappers.some((wrapper) => matchesPrefix(pattern, wrapper));
}

/** Whoever forbids a force push means each of its spellings. */
function forbidsCommand(pattern: readonly string[], { words }: CommandTarget): boolean {
  const isForcePush =
    matchesLoosely(["git", "push"], words) &&
    words.some((word) => /^(-[a-eg-z]*f[a-z]*$|--force$|\+.)/.test(word));
  return matchesLoosely(pattern, isForcePush ? words.toSpliced(1, 0, "-f", "--force") : words);
}
