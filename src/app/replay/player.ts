import { type Answer, authorizeCall, performCall } from "../../agent/perform-call.ts";
import type { Call } from "../../chat/calls.ts";
import { Failure } from "../../common/failure.ts";
import { isInsideAny } from "../../common/paths.ts";
import { typedArguments } from "../../common/typed-arguments.ts";
import type { PolicyContext } from "../../policy/context.ts";
import { decide } from "../../policy/decide.ts";
import type { Clearance, Effect } from "../../policy/effect.ts";
import { type Comparison, differenceOf } from "./compare.ts";
import { comparableText, type RecordedCall, type RecordedResult } from "./recording.ts";
import type { ReplayTools } from "./replay-tools.ts";
import { mapStrings } from "./root-paths.ts";
import { strings } from "./strings.ts";

/** `recorded`: it did not run, and its recorded result stands. `skipped`: the recording has no outcome for it. */
export interface Outcome {
  readonly status: "same" | "differs" | "recorded" | "skipped";
  readonly reason?: string;
  readonly diff?: string;
}

const FILE_TOOLS = [
  "read_file",
  "list_files",
  "search_files",
  "write_file",
  "edit_file",
  "rename_file",
  "delete_file",
];
const COMMAND_TOOLS = ["run_command", "check_command"];
/** Where a chat may read outside its workspace, on any machine: its skills, its assets and its temp folder. */
const READABLE_OUTSIDE = /[\\/](?:chatmd|skills|cmdassets)[\\/]/;
const JOB_ID = /in the background with id (\d+)/;

/** Returns what plays one call. Calls come in their order. */
export function createPlayer(
  relocate: (text: string) => string,
  comparison: Comparison,
  signal: AbortSignal,
): (recorded: RecordedCall, replayTools: ReplayTools) => Promise<Outcome> {
  /** The background jobs of this replay, by their recorded ids. */
  const jobs = new Map<string, number>();

  function inCopy({ name, arguments: input, sources, malformed, json }: Call): Call {
    const id = name === "check_command" ? jobs.get(`${input.id}`) : undefined;
    return {
      name,
      malformed,
      json,
      arguments: { ...mapStrings(input, relocate), ...(id && { id }) },
      sources: sources && new Map(Array.from(sources, ([key, source]) => [key, relocate(source)])),
    };
  }

  return async ({ call: recordedCall, result }, replayTools) => {
    if (!result || !ranToItsEnd(result)) return { status: "skipped", reason: strings.neverRan };
    if (result.note.slim) return { status: "skipped", reason: strings.slimmed };
    const { name, old, arguments: input } = recordedCall;
    const isCommand = COMMAND_TOOLS.includes(name);
    // The first spelling is older than these tools, so there such a name is an MCP server's.
    if (old || !(isCommand || FILE_TOOLS.includes(name)))
      return { status: "recorded", reason: strings.foreign };
    const call = inCopy(recordedCall);
    const checksRecordedJob = name === "check_command" && !jobs.has(`${input.id}`);
    if (checksRecordedJob || (await reachesBeyond(call, result, replayTools)))
      return { status: "recorded", reason: strings.beyond };

    const run = {
      ...replayTools,
      gate: isCommand ? replayTools.commandGate : replayTools.gate,
      signal,
      emit: () => {},
    };
    const authorized = await authorizeCall(run, replayTools.tools, call, signal);
    if ("tool" in authorized && replayTools.sandboxed && leavesCopy(authorized.ruling.decision?.clearance))
      return { status: "recorded", reason: strings.beyond };
    const answer = "tool" in authorized ? await performCall(run, authorized) : authorized;
    signal.throwIfAborted();
    const text = comparableText(answer.output.content);
    const [recordedId, id] = [result.text, text].map((output) => JOB_ID.exec(output)?.[1]);
    if (isCommand && recordedId && id) jobs.set(recordedId, Number(id));

    // A refusal is worded by the preset and the language.
    if (isRefusal(result) && isRefusal(answer)) return { status: "same" };
    if (result.missing) return { status: "differs", reason: strings.recordGone(result.missing) };
    const diff = differenceOf(result.text, text, isCommand ? "command" : "file", comparison);
    if (diff === undefined) return { status: "same" };
    const reason = isCommand ? commandHint(answer, diff, replayTools.sandboxed) : refusalHint(answer);
    return { status: "differs", reason, diff };
  };
}

/** A result that a person, a crash or the chat's mode caused says nothing about the tool. */
function ranToItsEnd({ note, text }: RecordedResult): boolean {
  const neverRan = /^Error: (?:this chat is in \w+ mode|no result was recorded)/.test(text);
  return note.stop === undefined && note.deniedBy !== "user" && !neverRan;
}

function isRefusal({ note }: Pick<Answer, "note">): boolean {
  return note.verdict === "deny" || note.deniedBy !== undefined;
}

async function reachesBeyond(
  call: Call,
  recorded: RecordedResult,
  { tools, gate }: ReplayTools,
): Promise<boolean> {
  const tool = tools.find(call.name);
  let effects: readonly Effect[] = [];
  try {
    if (tool && call.malformed === undefined)
      ({ effects } = await tool.prepare(typedArguments(call, tool.inputSchema)));
  } catch (error) {
    // Playing the call gives this as its result.
    if (!(error instanceof Failure)) throw error;
  }
  // In a sandbox, the loosest preset shows all that a command wants, wherever it was recorded.
  const policy: PolicyContext = { ...gate.policy, preset: "full", sandboxed: async () => true };
  for (const effect of effects) {
    if (effect.kind === "run" && leavesCopy((await decide(effect, policy)).clearance)) return true;
    const readsOutside = effect.kind === "read" && !isInsideAny(policy.roots, effect.path);
    if (readsOutside && READABLE_OUTSIDE.test(effect.path) && !isRefusal(recorded)) return true;
  }
  return false;
}

function leavesCopy(clearance: Clearance | undefined): boolean {
  const { reach = "sandbox", openings = [] } = clearance ?? {};
  return reach !== "sandbox" || openings.some(({ kind }) => kind === "read" || kind === "write");
}

function refusalHint({ note }: Answer): string | undefined {
  if (note.deniedBy === "nobody") return strings.needsApproval;
  return `${note.rule}`.endsWith(":outside") ? strings.outside : undefined;
}

function commandHint(answer: Answer, diff: string, sandboxed: boolean): string | undefined {
  if (answer.note.deniedBy === "nobody" && !sandboxed) return strings.noSandbox;
  const missesFile = /^\+.*(?:no such file|not found|cannot find|ENOENT|not permitted)/im.test(diff);
  return refusalHint(answer) ?? (missesFile ? strings.hidden : undefined);
}
