import { type PipelineNode, parse } from "unbash";
import type { PolicyContext } from "../context.ts";
import { exists, tryListFolder } from "../disk.ts";
import type { Run, Stage } from "../effect.ts";
import { absolutePath } from "./paths.ts";
import { splitNames } from "./programs/behaviour.ts";
import { isOnline, needOf } from "./sandbox-needs.ts";
import type { Part } from "./scope.ts";
import { partsOf } from "./walk.ts";

/** One pipeline at the top of a line. */
interface Step {
  readonly node: PipelineNode;
  readonly text: string;
  /** What joins it to the step before. */
  readonly operator: string;
  readonly parts: readonly Part[];
  readonly online: boolean;
}

const MOST_STEPS = 50;
/** A here-document lies apart from its command. What `&` starts, and these variables, end with their shell. */
const NEEDS_ONE_SHELL = /<<|(?<![&|<>])&(?![&>])|PIPESTATUS|\$\{?(_\b|\$)/;
/** Running these again gives the next stage's shell the same state. */
const REPEATABLE = /^(cd [^-]|export |(source|\.) \S*\/bin\/activate$)/;
const MAY_DIFFER_NEXT_TIME = /[(`<>*?[]|\$(?!(HOME|PATH|PWD|TMPDIR)\b)/;
const CHANGES_SHELL =
  splitNames(`. source cd pushd popd export declare typeset local readonly let read mapfile readarray
  getopts printf unset set shopt trap alias unalias hash enable umask ulimit eval exec builtin command exit return`);

/**
 * Splits a line into stages, so that only the commands that need the network get it. `needs` is how many the
 * whole line has. Undefined when the stages might not do just what the line does.
 */
export function stagesOf({ command, cwd }: Run, needs: number, context: PolicyContext): Stage[] | undefined {
  const pipelines = parse(command).commands.flatMap(({ command: node }) =>
    node.type === "AndOr"
      ? node.commands.map((inner, index) => ({ node: inner, operator: node.operators[index - 1] ?? ";" }))
      : { node, operator: ";" },
  );
  if (NEEDS_ONE_SHELL.test(command) || pipelines.length > MOST_STEPS) return undefined;
  const steps = pipelines.map(({ node, operator }): Step => {
    const text = command.slice(node.pos, node.end);
    const parts = partsOf(text, cwd, context);
    return { node, operator, text, parts, online: parts.some(needOf) };
  });
  if (steps.flatMap(({ parts }) => parts).filter(needOf).length !== needs) return undefined;

  const starts = [...steps.keys()].filter((index) => steps[index]?.online !== steps[index - 1]?.online);
  const earlier = steps.slice(0, starts.at(-1));
  const isChain = steps.slice(1).every(({ operator }) => operator === "&&");
  if (!earlier.every((step) => isRepeatable(step) || leavesShellAlone(step))) return undefined;
  if (!isChain && !repeatsAreSure(earlier, cwd, context)) return undefined;

  const stages: Stage[] = [];
  for (const [index, start] of starts.entries()) {
    const own = steps.slice(start, starts[index + 1]);
    const repeated = steps.slice(0, start).filter(isRepeatable);
    const online = own.some((step) => step.online);
    if (online && !isOnline([...repeated, ...own].flatMap(({ parts }) => parts))) return undefined;
    // A stage that cannot get back to its folder must not go on in another.
    const setup = repeated.map(({ text }) => `${text} || exit; `).join("");
    const text = own.map(({ operator, text }) => `${operator} ${text}`).join(" ");
    stages.push({ setup, text, online, runs: isChain ? "on-success" : "always" });
  }
  return stages;
}

/** Outside a chain of `&&`, only a line's first steps are sure to run, and to succeed only if their paths exist. */
function repeatsAreSure(steps: readonly Step[], cwd: string, context: PolicyContext): boolean {
  const first = steps.slice(0, steps.findLastIndex(isRepeatable) + 1);
  if (!first.every((step) => isRepeatable(step) && step.operator !== "||")) return false;
  const parts = partsOf([...first.map(({ text }) => text), ":"].join("; "), cwd, context);
  return parts.every(
    ({ cwd, paths = [] }) =>
      tryListFolder(cwd, context) &&
      paths.every(({ word }) => exists(absolutePath(word, cwd, context), context)),
  );
}

function isRepeatable({ node, text }: Step): boolean {
  return node.type === "Command" && REPEATABLE.test(text) && !MAY_DIFFER_NEXT_TIME.test(text);
}

function leavesShellAlone({ node, text }: Step): boolean {
  if (node.type === "Subshell" || (node.type === "Pipeline" && node.commands.length > 1)) return true;
  const only = node.type === "Pipeline" ? node.commands[0] : node;
  const name = only?.type === "Command" ? (only.name?.text ?? "") : "";
  return /^[\w./[-]+$/.test(name) && !CHANGES_SHELL.includes(name) && !/\$([{[]|\(\()/.test(text);
}
