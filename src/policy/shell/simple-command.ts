import { resolve } from "node:path";
import type {
  Assignment,
  Command,
  Redirect,
  Redirection,
  TestBinaryExpression,
  TestUnaryExpression,
  Word,
} from "unbash";
import { expandHome } from "../../common/paths.ts";
import { programName } from "../command-pattern.ts";
import { expandText, expandWord, joinQuoted } from "./expand.ts";
import { absolutePath } from "./paths.ts";
import { UNRESOLVED } from "./programs/behaviour.ts";
import { variableBehaviour } from "./programs/builtins.ts";
import { behaviourOf } from "./programs/lookup.ts";
import { addPart, fork, newShell, type Scope } from "./scope.ts";
import { isGlob, isKnown, literal, plainText, UNKNOWN } from "./word.ts";

const DEEPEST_NESTING = 24;

export function walkCommand(node: Command, scope: Scope): void {
  const words = [node.name ?? [], node.args].flat().flatMap((word) => {
    return word.type === "Word" ? expandWord(word, scope) : assignmentText(word, scope);
  });
  const assignments = node.prefix.flatMap((item) =>
    item.type === "Assignment" ? assignmentText(item, scope) : [],
  );
  const own = words.length > 0 && assignments.length > 0 ? fork(scope) : scope;
  for (const assignment of assignments) assign(assignment, own);
  if (words.length > 0) withInput(node.redirects, own, (inner) => walkProgram(words, inner));
  if (own.cwd !== scope.cwd) Object.assign(scope, { cwd: own.cwd, cwdUnsure: own.cwdUnsure });
}

/** `[[ … ]]` names files as `test` does. */
export function walkTest(node: TestUnaryExpression | TestBinaryExpression, scope: Scope): void {
  const text = (word: Word): string => expandText(word, scope);
  const args =
    node.type === "TestUnary"
      ? [node.operator, text(node.operand)]
      : [text(node.left), node.operator, text(node.right)];
  walkProgram(["test", ...args], scope);
}

function assignmentText({ name, value, append, index }: Assignment, scope: Scope): string {
  return `${name}=${value.type === "Word" && !append && !index ? expandText(value, scope) : UNKNOWN}`;
}

function assign(assignment: string, scope: Scope): void {
  const name = assignment.slice(0, assignment.indexOf("="));
  const value = assignment.slice(name.length + 1);
  const behaviour = variableBehaviour(name, value);
  scope.variables.set(name, value);
  addPart(scope, "syntax", [assignment], behaviour);
  for (const script of behaviour.scripts ?? []) scope.line.walkScript(script, newShell(scope));
}

export function walkRedirect({ operator, descriptor, target: word }: Redirect, scope: Scope): void {
  for (const target of word ? expandWord(word, scope) : []) {
    if (operator === ">&" && /^[12-]$/.test(target)) continue;
    const access = operator.includes(">") ? "write" : "read";
    // A file that was opened for reading can be opened again, for writing, by its descriptor's name.
    const reopens = access === "read" ? descriptor !== undefined : /^\/dev\/(stdin|fd)/.test(target);
    addPart(scope, "redirection", [operator, target], {
      class: reopens ? "normal" : "read-only",
      paths: [{ word: target, access }],
    });
  }
}

export function withInput(
  redirections: readonly Redirection[],
  scope: Scope,
  walk: (scope: Scope) => void,
): void {
  const source = redirections.findLast(({ operator }) => operator.startsWith("<"));
  const inner = { ...scope, input: source ? inputText(source, scope) : scope.input };
  walk(inner);
  // A redirection that fails keeps its command from running.
  scope.cwdUnsure = inner.cwdUnsure || (redirections.length > 0 && inner.cwd !== scope.cwd);
  scope.cwd = inner.cwd;
}

function inputText(source: Redirection, scope: Scope): string {
  if (source.descriptor) return UNKNOWN;
  if (source.type === "HereString" && source.target) return expandText(source.target, scope);
  if (source.type !== "HereDoc") return UNKNOWN;
  return source.body.parts ? joinQuoted(source.body.parts, scope) : literal(source.body.text);
}

function walkProgram(words: readonly string[], scope: Scope): void {
  const [program = ""] = words;
  const isResolved = isKnown(programName(program)) && !isGlob(program) && program !== scope.defining;
  const behaviour =
    isResolved && scope.wrappers.length < DEEPEST_NESTING
      ? behaviourOf(words, { input: scope.input, downloaded: scope.line.downloaded })
      : UNRESOLVED;
  addPart(scope, "program", behaviour.words ?? words, behaviour);
  scope.line.downloaded ||= behaviour.downloads === true;

  const wrappers = [...scope.wrappers, words];
  const inner = behaviour.sameShell ? { ...scope, wrappers } : fork(scope, { wrappers });
  if (behaviour.folder !== undefined) {
    const folder = expandHome(behaviour.folder, scope.variables.get("HOME") ?? "");
    inner.cwd = resolve(absolutePath(folder, scope.cwd, scope.line.context));
    inner.cwdUnsure ||= plainText(behaviour.folder) !== behaviour.folder;
  }
  for (const assignment of behaviour.assignments ?? []) assign(assignment, inner);
  for (const command of behaviour.commands ?? []) if (command.length > 0) walkProgram(command, inner);
  for (const script of behaviour.scripts ?? [])
    scope.line.walkScript(script, behaviour.sameShell ? inner : newShell(inner));
  if (behaviour.sameShell) Object.assign(scope, { cwd: inner.cwd, cwdUnsure: inner.cwdUnsure });
}
