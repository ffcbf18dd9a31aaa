import type { PolicyContext } from "./context.ts";
import { exists } from "./disk.ts";
import type { Decision, Effect, McpCall } from "./effect.ts";
import type { Finding } from "./finding.ts";
import { grantFor } from "./grants.ts";
import { judge } from "./judge.ts";
import { pathFindings, serverPathFindings } from "./path-findings.ts";
import { reasons } from "./strings.ts";

/** The server name by which `mcp:` rules address the tools of other extensions. */
const BRIDGE = "vscode";

/** The one gate that every effect passes. */
export async function decide(effect: Effect, context: PolicyContext): Promise<Decision> {
  if (!context.trusted && ["write", "run", "bridged"].includes(effect.kind))
    return { verdict: "deny", rule: "untrusted", reason: reasons.untrusted() };
  if (effect.kind !== "run") return judge(findingsOf(effect, context), false, context);
  return (await import("./shell/decide-command.ts")).decideCommand(effect, context);
}

function findingsOf(effect: Exclude<Effect, { kind: "run" }>, context: PolicyContext): Finding[] {
  switch (effect.kind) {
    case "read":
    case "write":
    case "attach":
      return pathFindings(effect.path, effect.kind, context);
    case "delegate":
      return [{ row: "read", subject: "delegate", why: "subTask" }];
    case "mcp":
      return mcpFindings(effect, context);
    case "bridged":
      return [
        toolFinding(`${BRIDGE}.${effect.tool}`),
        ...effect.paths.flatMap((path) => pathFindings(path, "any", context)),
      ];
  }
}

function mcpFindings(call: McpCall, context: PolicyContext): Finding[] {
  const finding = toolFinding(`${call.server}.${call.tool}`, call.definition);
  const paths = [...call.paths, ...call.possiblePaths.filter((path) => exists(path, context))];
  return [
    call.readOnly ? { ...finding, row: "read", why: "readOnlyTool" } : finding,
    ...paths.flatMap((path) => serverPathFindings(path, call.readOnly ? "read" : "any", context)),
  ];
}

function toolFinding(name: string, definition?: string): Finding {
  return {
    row: "tool",
    subject: name,
    target: { kind: "tool", name },
    grant: grantFor("tool", name, definition),
  };
}
