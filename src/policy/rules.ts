import { programName, resembles, startsWith } from "./command-pattern.ts";
import type { PolicyContext } from "./context.ts";
import type { Verdict } from "./effect.ts";
import type { CommandTarget, Finding } from "./finding.ts";
import { matchesName } from "./names.ts";
import { ruleProblems } from "./strings.ts";

/** What is wrong with a rule from the settings, if anything. */
export function ruleProblem(rule: string): string | undefined {
  const { kind, pattern } = parseRule(rule);
  if (kind === undefined) return ruleProblems.kind(rule);
  if (pattern === "") return ruleProblems.empty(rule);
  if (kind === "run") return /[;&|<>()`"'\n]|:\*$/.test(pattern) ? ruleProblems.run(rule) : undefined;
  if (kind === "mcp") return /^(\*|.+\..+)$/.test(pattern) ? undefined : ruleProblems.mcp(rule);
  return /^!|\\[\w*.]|(^|\/)\.\.(\/|$)/.test(pattern) ? ruleProblems.glob(rule) : undefined;
}

/** The first of the user's rules with this verdict that covers the finding. */
export async function matchingRule(
  verdict: Verdict,
  finding: Finding,
  context: PolicyContext,
): Promise<string | undefined> {
  for (const rule of context.rules[verdict]) {
    if (await covers(rule, verdict === "allow", finding, context)) return rule;
  }
  return undefined;
}

function parseRule(rule: string): { kind?: string; pattern: string } {
  const [, kind, pattern = ""] = /^(run|read|write|mcp):(.*)$/s.exec(rule) ?? [];
  return { kind, pattern: pattern.trim() };
}

async function covers(
  rule: string,
  allows: boolean,
  finding: Finding,
  context: PolicyContext,
): Promise<boolean> {
  const { kind, pattern } = parseRule(rule);
  const { target, row } = finding;
  if (target === undefined || pattern === "") return false;
  if (target.kind === "tool") return kind === "mcp" && matchesName(pattern, target.name);
  if (target.kind === "command") {
    const words = pattern.split(/\s+/);
    return (
      kind === "run" && (allows ? allowsCommand(words, target, finding) : resembles(words, target.words))
    );
  }
  const writes = target.access === "write" || target.access === "any";
  if (kind !== (writes ? "write" : "read") && !(kind === "read" && target.access === "any" && !allows))
    return false;
  const { allowsPath, forbidsPath } = await import("./path-rules.ts");
  return allows ? allowsPath(pattern, target, row, context) : forbidsPath(pattern, target, context);
}

/** `run:npx` covers what npx runs, but what is dangerous must be named, as in `run:npx rimraf`. */
function allowsCommand(
  pattern: readonly string[],
  { words, wrappers }: CommandTarget,
  { row }: Finding,
): boolean {
  if (row === "unresolved") return false;
  if (startsWith(pattern, words)) return true;
  const named = pattern.map(programName).includes(programName(words[0] ?? ""));
  return (row !== "dangerous" || named) && wrappers.some((wrapper) => startsWith(pattern, wrapper));
}
