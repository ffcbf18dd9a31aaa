import { CALL_OPENING, type Call } from "../chat/calls.ts";
import type { Note } from "../chat/notes.ts";
import { Failure, messageOf } from "../common/failure.ts";
import { isJsonObject } from "../common/json.ts";
import { typedArguments } from "../common/typed-arguments.ts";
import { wireName } from "../prompt/tool-names.ts";
import { contentWithMarks, refuseMarks } from "../tools/hidden-keys.ts";
import type { Inbox, PreparedCall, Tool, ToolOutput } from "../tools/tool.ts";
import { withoutKeys, workspaceKeys } from "../tools/workspace-keys.ts";
import { passGate, type Ruling } from "./gate.ts";
import type { Run, Tools } from "./run.ts";

export const NOTED_FILES = 20;

type Caller = Pick<Run, "gate" | "displayPath" | "signal" | "emit">;

export interface Answer {
  readonly output: ToolOutput;
  /** The audit record. */
  readonly note: Note;
}

/** A call that has passed the gate. */
export interface AuthorizedCall {
  readonly tool: Tool;
  readonly prepared: PreparedCall;
  readonly ruling: Ruling;
}

export const CANCELLED = failed("cancelled by the user before it ran.", { stop: "cancelled" });

const SKIPPED = failed("skipped, because the user sent a new message. Read it and plan anew.", {
  stop: "skipped",
});

export const INTERRUPTED = failed(
  "interrupted: the run ended after this call began, so it may have taken effect. Check before you repeat it.",
  { stop: "interrupted" },
);

/** What a call gets that must not start any more. */
export function stoppedAnswer(cancelled: AbortSignal, steered: AbortSignal): Answer | undefined {
  if (cancelled.aborted) return CANCELLED;
  return steered.aborted ? SKIPPED : undefined;
}

/** Checks a call and asks the gate. It touches nothing. `steered` withdraws the question. */
export async function authorizeCall(
  run: Caller,
  tools: Tools,
  call: Call,
  steered: AbortSignal,
): Promise<AuthorizedCall | Answer> {
  const early = stoppedAnswer(run.signal, steered);
  if (early) return early;
  try {
    const tool = usableTool(tools, call);
    const input = typedArguments(call, tool.inputSchema);
    const prepared = await tool.prepare(input);
    // The file tools put a key back in place of its mark. Nothing else can.
    if (!tool.readOnly && prepared.effects.some(({ kind }) => kind !== "read" && kind !== "write"))
      refuseMarks(JSON.stringify(input));
    run.emit({ type: "call", name: tool.name, arguments: input, summary: prepared.summary });
    const ruling = await passGate(run.gate, prepared, run.signal, steered);
    return ruling.allowed ? { tool, prepared, ruling } : failed(refusal(ruling, prepared), auditOf(ruling));
  } catch (error) {
    const message = withoutKeys(messageOf(error), run.gate.policy.roots);
    return stoppedAnswer(run.signal, steered) ?? failed(message, {});
  }
}

export async function performCall(
  run: Caller,
  { tool, prepared, ruling }: AuthorizedCall,
  inbox?: Inbox,
): Promise<Answer> {
  const { signal } = run;
  const began = performance.now();
  const progress = (text: string): void => run.emit({ type: "progress", name: tool.name, text });
  const clearance = ruling.decision?.clearance;
  const output = await prepared.run({ signal, progress, clearance, inbox }).catch((error: unknown) => {
    const message = signal.aborted
      ? "cancelled by the user. It may have taken effect in part."
      : messageOf(error);
    return failed(message, {}).output;
  });
  const files = output.changedFiles?.slice(0, NOTED_FILES).map(run.displayPath);
  const note = {
    ...auditOf(ruling),
    ...output.note,
    ms: Math.round(performance.now() - began),
    files: files?.length ? files : undefined,
    stop: signal.aborted && output.isError ? "cancelled" : undefined,
  };
  const keys = workspaceKeys(run.gate.policy.roots);
  return { output: { ...output, content: output.content.map((part) => contentWithMarks(part, keys)) }, note };
}

function usableTool(tools: Tools, { name, malformed }: Call): Tool {
  const tool = tools.find(name);
  if (!tool) throw new Failure(`there is no tool named ${JSON.stringify(name)}.${toolList(tools)}`);
  const barred = tools.barred(tool);
  if (barred) throw new Failure(barred);
  if (malformed !== undefined)
    throw new Failure(
      `the arguments were cut off or not a valid JSON object, so nothing ran. ${faultIn(malformed)}`,
    );
  return tool;
}

function toolList({ offered }: Tools): string {
  return offered.length > 0 ? ` The tools are: ${offered.map(({ name }) => wireName(name)).join(", ")}.` : "";
}

function faultIn(malformed: string): string {
  const sendLess = "If the reply reached its length limit, send less in one call.";
  if (malformed.startsWith(CALL_OPENING)) return `The call has no closing tag. ${sendLess}`;
  try {
    return isJsonObject(JSON.parse(malformed))
      ? "Send an integer of over 15 digits as a string, and nest less deeply."
      : "Send one object, not in quotes or in a list.";
  } catch (error) {
    return `${messageOf(error)}. ${sendLess}`;
  }
}

function refusal({ decision, by, reason }: Ruling, prepared: PreparedCall): string {
  if (by === "user") return `the user denied this call.${reason ? ` They said: ${reason}` : ""}`;
  const cause = by === "nobody" ? "it needs approval, and there is nobody to ask" : "it is not permitted";
  const advice = by === undefined ? prepared.adviceIfRefused?.() : undefined;
  return `refused: ${cause} (rule ${decision?.rule}). ${decision?.reason}${advice ? ` ${advice}` : ""}`;
}

function auditOf({ allowed, decision, by }: Ruling): Note {
  return { verdict: decision?.verdict, rule: decision?.rule, [allowed ? "allowedBy" : "deniedBy"]: by };
}

function failed(message: string, note: Note): Answer {
  return { output: { content: [{ type: "text", text: `Error: ${message}` }], isError: true }, note };
}
