import { dirname, join } from "node:path";
import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from "unbash";
import { type Scope, spendBudget } from "./scope.ts";
import { CLOSE, COMMA, GLOB, literal, OPEN, plainText, SPLIT, UNKNOWN } from "./word.ts";

const INNERMOST_BRACES = new RegExp(`${OPEN}([^${OPEN}${CLOSE}]*)${CLOSE}`);
const BRACE_MARKS: Readonly<Record<string, string>> = { "{": OPEN, ",": COMMA, "}": CLOSE };

/** The arguments that a word becomes. It runs nothing: the commands inside it are the caller's to follow. */
export function expandWord(word: Word, scope: Scope): string[] {
  const text = word.parts ? word.parts.map((part) => unquoted(part, scope)).join("") : literal(word.value);
  spendBudget(scope, text.length);
  return expandBraces(text, scope).flatMap((choice) => {
    const fields = (/^[~{]/.test(word.text) ? expandTilde(choice, scope) : choice).split(SPLIT);
    return fields.length > 1 ? fields.filter(Boolean) : fields;
  });
}

/** For where the shell neither splits nor globs, such as the value of an assignment. */
export function expandText(word: Word, scope: Scope): string {
  const text = word.parts ? joinQuoted(word.parts, scope) : literal(word.value);
  return word.text.startsWith("~") ? expandTilde(text, scope) : text;
}

export function joinQuoted(parts: readonly WordPart[], scope: Scope): string {
  return parts
    .map((part) => {
      const text = quoted(part, scope);
      spendBudget(scope, text.length);
      return text;
    })
    .join("");
}

function quoted(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return literal(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return joinQuoted(part.parts, scope);
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope);
    case "ParameterExpansion":
      return parameter(part, scope);
    case "CommandExpansion":
      return output(part.script, scope);
    case "ProcessSubstitution":
      return "/dev/fd/63";
    default:
      return UNKNOWN;
  }
}

function unquoted(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "Glob":
      return /[$`\\'"]/.test(part.text) ? UNKNOWN : GLOB + literal(part.value);
    case "BraceExpansion":
      if (!part.parts) return markBraces(part.text);
      return `${OPEN}${part.parts.map((inner) => (inner.type === "Literal" ? markBraces(inner.text) : unquoted(inner, scope))).join("")}${CLOSE}`;
    case "SimpleExpansion":
    case "ParameterExpansion":
    case "CommandExpansion": {
      const value = joinQuoted([part], scope);
      return value === "" ? SPLIT : value.replace(/[ \t\n]+/g, SPLIT).replace(/[*?[]/g, `${GLOB}$&`);
    }
    default:
      return joinQuoted([part], scope);
  }
}

function markBraces(source: string): string {
  return literal(source).replace(
    /\\(.)|[{,}*?[]/gs,
    (char, escaped?: string) => escaped ?? BRACE_MARKS[char] ?? GLOB + char,
  );
}

function expandBraces(text: string, scope: Scope): string[] {
  const match = INNERMOST_BRACES.exec(text);
  if (!match) return [text.replaceAll(OPEN, UNKNOWN).replaceAll(COMMA, UNKNOWN).replaceAll(CLOSE, UNKNOWN)];
  const [whole, inside = ""] = match;
  const choices = inside.includes(COMMA) ? inside.split(COMMA) : [UNKNOWN];
  spendBudget(scope, choices.length * (text.length + 20));
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + whole.length)];
  return choices.flatMap((choice) => expandBraces(before + choice + after, scope));
}

function expandTilde(text: string, scope: Scope): string {
  return text.replace(/^~([^/]*)/, (_, user: string) => {
    const home = variable("HOME", scope);
    if (user === "") return home;
    if (user === "+") return scope.cwd;
    return /^[a-z_][\w.-]*$/i.test(user) ? join(dirname(home), user) : UNKNOWN;
  });
}

function variable(name: string, scope: Scope): string {
  if (name === "?") return "0";
  return scope.variables.get(name) ?? (name === "PWD" ? scope.cwd : UNKNOWN);
}

function parameter(part: ParameterExpansionPart, scope: Scope): string {
  if (part.prefix || part.index) return UNKNOWN;
  const value = variable(part.parameter, scope);
  const { operation } = part;
  if (!operation) return value;
  if (operation.type !== "Default" || !/[-=]/.test(operation.operator)) return UNKNOWN;
  // The default is the likeliest value, and the mark says that it is not the only one.
  return value === UNKNOWN || value === "" ? UNKNOWN + expandText(operation.operand, scope) : value;
}

/** What a command substitution prints, for the few commands that show it. */
function output(script: ParsedScript | undefined, scope: Scope): string {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type !== "Command" || command.prefix.length > 0) return UNKNOWN;
  const args = command.suffix.flatMap((arg) => (arg.type === "Word" ? expandWord(arg, scope) : UNKNOWN));
  const name = command.name?.text;
  if (name === "pwd" && args.length === 0) return scope.cwd;
  if (name === "mktemp" && args.every((arg) => arg === "-d"))
    return `${variable("TMPDIR", scope)}/${UNKNOWN}`;
  const printsItsWords = name === "echo" && args.every((arg) => !/^-|\\/.test(arg) && !arg.includes(GLOB));
  return printsItsWords ? plainText(args.join(" "), UNKNOWN) : UNKNOWN;
}
