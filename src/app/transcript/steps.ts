import { structuredPatch } from "diff";
import { bodyOf } from "../../chat/body.ts";
import type { Call } from "../../chat/calls.ts";
import type { Note } from "../../chat/notes.ts";
import type { Block } from "../../chat/parse.ts";
import { readResult, resultText } from "../../chat/results.ts";
import { asString, isJsonObject, type Json } from "../../common/json.ts";
import { modelMediaType } from "../../common/media.ts";
import { ownArguments } from "../../common/synonyms.ts";
import { visible } from "../../common/visible.ts";
import type { Assets } from "../../storage/assets.ts";
import type { Outcome, StepDetail, StepView } from "./view.ts";

const LINE_LIMIT = 200;
const DETAIL_LIMIT = 60_000;
const SUBJECT_KEYS = ["command", "query", "path", "from", "glob", "name", "question", "task"];

interface Answer {
  readonly call: Call;
  readonly result?: Block;
}

/** An outcome may take a diff or a long asset, and each result that arrives has its whole turn sent again. */
const outcomes = new WeakMap<Block, { call: Call; outcome: Outcome }>();

export function stepView({ call, result }: Answer, index: number, assets: Assets): StepView {
  return {
    type: "step",
    call: index,
    name: visible(call.name),
    subject: subjectOf(call)?.text ?? "",
    outcome: result ? knownOutcome(call, result, assets) : { kind: "pending" },
    chat: result && asString(bodyOf(result).note.chat),
  };
}

/** The first line of the argument that says what a call is about. */
export function subjectOf(call: Call): { key: string; text: string } | undefined {
  const input = ownArguments(call.name, call.arguments);
  const key = [...SUBJECT_KEYS, ...Object.keys(input)].find((name) => asString(input[name]));
  return key === undefined ? undefined : { key, text: firstLine(`${input[key]}`) };
}

export function stepDetail({ call, result }: Answer, assets: Assets): StepDetail {
  const note = result ? bodyOf(result).note : {};
  const { text, images } = result ? outputOf(result, assets) : { text: "", images: [] };
  const input = inputOf(call);
  return {
    input: { ...input, text: shortened(input.text) },
    output: shortened(text),
    images: images.flatMap((bytes) => imageAddress(bytes) ?? []),
    verdict: asString(note.verdict),
    rule: asString(note.rule),
    answer: answerOf(note),
    ms: typeof note.ms === "number" ? note.ms : undefined,
    files: Array.isArray(note.files) ? note.files.flatMap((file) => asString(file) ?? []) : [],
  };
}

export function imageAddress(bytes: Buffer): string | undefined {
  const type = modelMediaType(bytes);
  return type?.startsWith("image/") ? `data:${type};base64,${bytes.toString("base64")}` : undefined;
}

function knownOutcome(call: Call, result: Block, assets: Assets): Outcome {
  const known = outcomes.get(result);
  const outcome = known?.call === call ? known.outcome : outcomeOf(call, result, assets);
  outcomes.set(result, { call, outcome });
  return outcome;
}

function outcomeOf(call: Call, result: Block, assets: Assets): Outcome {
  const { note } = bodyOf(result);
  if (note.deniedBy || note.verdict === "deny") return { kind: "denied" };
  if (note.stop === "skipped") return { kind: "skipped" };
  const text = outputOf(result, assets).text.trim();
  if (readResult(result).isError) {
    const reason = call.name === "run_command" ? text.slice(text.lastIndexOf("\n") + 1) : text;
    return { kind: "failed", text: firstLine(reason.replace(/^Error: /, "")) };
  }
  const { todos } = ownArguments(call.name, call.arguments);
  if (call.name === "update_todos" && Array.isArray(todos))
    return { kind: "done", text: `${todos.filter((todo) => todo?.state === "done").length}/${todos.length}` };
  if (note.slim) return { kind: "done", text: firstLine(text) };
  const diff = diffOf(call);
  const count = (sign: string): number => diff?.filter((line) => line.startsWith(sign)).length ?? 0;
  if (diff) return { kind: "changed", added: count("+"), removed: count("-") };
  const lines = text.split("\n").length;
  return lines > 1 ? { kind: "lines", count: lines } : { kind: "done", text: firstLine(text) };
}

export function outputOf(result: Block, assets: Assets): { text: string; images: Buffer[] } {
  const images: Buffer[] = [];
  const texts = readResult(result).pieces.flatMap((piece) => {
    const bytes = piece.type === "link" ? assets.read(piece.target)?.bytes : undefined;
    if (!bytes) return resultText({ pieces: [piece] });
    if (!modelMediaType(bytes)) return bytes.toString();
    images.push(bytes);
    return [];
  });
  return { text: texts.join("\n"), images };
}

function inputOf(call: Call): StepDetail["input"] {
  const diff = diffOf(call);
  if (diff) return { language: "diff", text: diff.join("\n") };
  const { command, ...rest } = call.arguments;
  if (typeof command === "string" && Object.keys(rest).length === 0)
    return { language: "shell", text: command };
  return { language: "json", text: call.malformed ?? JSON.stringify(call.arguments, null, 2) };
}

/** From the call alone, since the file may have changed since. */
function diffOf(call: Call): string[] | undefined {
  if (call.name === "write_file") return signed("+", asText(call.arguments.content));
  if (call.name !== "edit_file") return undefined;
  const input = ownArguments(call.name, call.arguments);
  const edits = [input, ...(Array.isArray(input.more_edits) ? input.more_edits.filter(isJsonObject) : [])];
  return edits.flatMap((edit, index) => {
    const [before, after] = [asText(edit.old_text), asText(edit.new_text)];
    const options = { context: Number.MAX_SAFE_INTEGER, maxEditLength: 300 };
    const patch = structuredPatch("", "", `${before}\n`, `${after}\n`, undefined, undefined, options);
    const lines = patch?.hunks.flatMap((hunk) => hunk.lines);
    return [...(index > 0 ? ["@@"] : []), ...(lines ?? [...signed("-", before), ...signed("+", after)])];
  });
}

function signed(sign: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => sign + line);
}

function asText(value: Json | undefined): string {
  return asString(value) ?? JSON.stringify(value) ?? "";
}

function answerOf({ allowedBy, deniedBy }: Note): StepDetail["answer"] {
  if (deniedBy) return deniedBy === "user" ? "denied" : "unasked";
  return allowedBy ? "allowed" : undefined;
}

function firstLine(text: string): string {
  const [line = ""] = text.trim().slice(0, LINE_LIMIT).split("\n", 1);
  return visible(line.length < text.trim().length ? `${line} …` : line);
}

function shortened(text: string): string {
  const half = DETAIL_LIMIT / 2;
  return visible(text.length > DETAIL_LIMIT ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text);
}
