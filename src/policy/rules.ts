/** What is wrong with a rule from the settings, if anything. */
export function ruleProblem(rule: string): string | undefined {
  return /^(run|read|write|mcp):./.test(rule) ? undefined : "A rule starts with run:, read:, write: or mcp:.";
}
