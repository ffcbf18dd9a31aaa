import { type AndOr, type For, forEachChild, parse, type SyntaxNode } from "unbash";
import type { PolicyContext } from "../context.ts";
import { expandWord } from "./expand.ts";
import { NORMAL, UNRESOLVED } from "./programs/behaviour.ts";
import { addPart, fork, type Line, type Part, type Scope, spendBudget, walkConditionally } from "./scope.ts";
import { walkCommand, walkRedirect, walkTest, withInput } from "./simple-command.ts";
import { windowsAsPosix } from "./windows.ts";
import { isKnown, plainText, UNKNOWN } from "./word.ts";

/** In characters. A longer line is not read at all. */
const LONGEST_COMMAND = 400_000;
/** In characters handled. It bounds what loops and expansions multiply. */
const BUDGET = 3_000_000;
const UNPARSED = { ...UNRESOLVED, why: "unparsed" } as const;

/** Everything that a command line would do, in order. */
export function partsOf(command: string, cwd: string, context: PolicyContext): Part[] {
  const tooLarge: Part = {
    ...UNRESOLVED,
    why: "tooLarge",
    kind: "syntax",
    words: [command.slice(0, 200)],
    wrappers: [],
    cwd,
  };
  if (command.length > LONGEST_COMMAND) return [tooLarge];
  const line: Line = { context, parts: [], budget: BUDGET, downloaded: false, walkScript };
  const variables = new Map(Object.entries({ HOME: context.home, TMPDIR: context.tempFolders[0] ?? "/tmp" }));
  const source = context.platform === "win32" && !context.usesBash?.() ? windowsAsPosix(command) : command;
  try {
    walkScript(source, { line, cwd, cwdUnsure: false, variables, wrappers: [] });
  } catch (error) {
    // The budget or the stack ran out.
    if (!(error instanceof RangeError)) throw error;
    line.parts.push(tooLarge);
  }
  return line.parts;
}

function walkScript(source: string, scope: Scope): void {
  // For each substitution that is left open, the parser searches all the rest for its end.
  spendBudget(scope, source.length * (4 + source.split(/[$<>]\(/).length / 500));
  if (!isKnown(source)) addPart(scope, "syntax", [source], NORMAL);
  const script = parse(plainText(source, "$0"));
  if (script.errors?.length) addPart(scope, "syntax", [source], UNPARSED);
  walkChildren(script, scope);
}

function walkChildren(node: SyntaxNode, scope: Scope): void {
  forEachChild(node, (child) => walk(child, scope));
}

function walk(node: SyntaxNode, scope: Scope): void {
  spendBudget(scope, 10);
  if (evaluatesText(node)) addPart(scope, "syntax", ["text" in node ? node.text : "((…))"], NORMAL);
  switch (node.type) {
    case "Command":
      walkChildren(node, scope);
      walkCommand(node, scope);
      break;
    case "Redirect":
      walkChildren(node, scope);
      walkRedirect(node, scope);
      break;
    case "TestUnary":
    case "TestBinary":
      walkChildren(node, scope);
      walkTest(node, scope);
      break;
    case "Statement":
      walk(node.command, node.background ? fork(scope) : scope);
      break;
    case "Pipeline":
      for (const [index, command] of node.commands.entries()) {
        const input = index > 0 ? UNKNOWN : scope.input;
        walk(command, node.commands.length > 1 ? fork(scope, { input }) : scope);
      }
      break;
    case "Redirected":
      for (const redirection of node.redirects) walk(redirection, scope);
      withInput(node.redirects, scope, (inner) => walk(node.command, inner));
      break;
    case "AndOr":
      walkAndOr(node, scope);
      break;
    case "For":
      walkFor(node, scope);
      break;
    case "While":
    case "ArithmeticFor":
    case "Select":
      walkConditionally(scope, (loop) => walkChildren(node, loop));
      // A second round shows what the first one's changes lead to.
      walkConditionally(scope, (loop) => walkChildren(node, loop));
      break;
    case "If":
    case "Elif":
    case "Case":
      forEachChild(node, (child) => walkConditionally(scope, (branch) => walk(child, branch)));
      break;
    case "Function":
      walk(node.body, fork(scope, { defining: node.name.value }));
      break;
    case "Subshell":
    case "Coproc":
      walkChildren(node, fork(scope));
      break;
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      spendBudget(scope, node.text.length * 4);
      if (!node.script || node.script.errors?.length) addPart(scope, "syntax", [node.text], UNPARSED);
      walkChildren(node, fork(scope, node.text.startsWith(">") ? { input: UNKNOWN } : {}));
      break;
    case "ParameterExpansion":
    case "ArithmeticExpansion":
      spendBudget(scope, node.text.length);
      walkChildren(node, scope);
      break;
    default:
      walkChildren(node, scope);
  }
}

/** What follows `&&` knows that all before it ran. What follows `||` does not. */
function walkAndOr({ commands: [first, ...rest], operators }: AndOr, scope: Scope): void {
  if (first) walk(first, scope);
  walkConditionally(scope, (chain) => {
    for (const [index, command] of rest.entries()) {
      if (operators[index] === "&&") walk(command, chain);
      else walkConditionally(chain, (branch) => walk(command, branch));
      if (operators[index + 1] === "||" && chain.cwd !== scope.cwd) chain.cwdUnsure = true;
    }
  });
}

function walkFor({ name, wordlist, body }: For, scope: Scope): void {
  for (const word of wordlist ?? []) walk(word, scope);
  const values = wordlist?.flatMap((word) => expandWord(word, scope)) ?? [];
  // Shells and programs take their settings from upper-case names, such as `PATH`.
  if (/[A-Z]/.test(name.value)) addPart(scope, "syntax", ["for", name.value], NORMAL);
  walkConditionally(scope, (loop) => {
    for (const value of values.length > 0 ? values : [UNKNOWN]) {
      loop.variables.set(name.value, value);
      const { cwd } = loop;
      walk(body, loop);
      // A glob is one value here but many when it runs, and each round would start somewhere else.
      if (loop.cwd !== cwd) addPart(loop, "syntax", ["for", name.value], NORMAL);
    }
  });
}

/** Syntax that sets variables, or takes a value as code: bash runs the `$(…)` in a subscript that it evaluates. */
function evaluatesText(node: SyntaxNode): boolean {
  switch (node.type) {
    case "ArithmeticWord":
      return !/^\d+$/.test(node.value);
    case "TestBinary":
      return (
        /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) && !/^(\d|\$\?)+$/.test(node.left.text + node.right.text)
      );
    case "ParameterExpansion":
      return (
        node.prefix === "!" ||
        node.index !== undefined ||
        /[=@]|^:$/.test(node.operation?.operator ?? "") ||
        node.operation?.type === "Unknown"
      );
    case "CommandExpansion":
      return node.text.startsWith("${");
    default:
      return [
        "Function",
        "Coproc",
        "Select",
        "FileDescriptorVariable",
        "ArithmeticCommandExpansion",
      ].includes(node.type);
  }
}
