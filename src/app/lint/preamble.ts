import type { Edit } from "../../chat/edit.ts";
import type { Finding, Span } from "../../chat/lint/finding.ts";
import { nearestName } from "../../chat/lint/spelling.ts";
import { strings as lintStrings } from "../../chat/lint/strings.ts";
import { blockMarker } from "../../chat/markers.ts";
import { type Chat, lineEndOf } from "../../chat/parse.ts";
import { missingUserMarker, type PreambleEntry, readHead } from "../../chat/preamble.ts";
import { Failure, failureMessage } from "../../common/failure.ts";
import { type ChatSettings, isPreambleKey, PREAMBLE_KEYS, readPreamble } from "../../config/preamble.ts";
import { entryNamed } from "../../config/selection.ts";
import type { Settings } from "../../config/settings.ts";
import { describeModel } from "../models/profile.ts";
import { strings as appStrings } from "../strings.ts";
import { strings } from "./strings.ts";

interface Line extends Span {
  readonly text: string;
  /** Past its line end. */
  readonly end: number;
}

export interface ModelWindow {
  readonly name: string;
  readonly window: number;
}

export interface CheckedPreamble {
  readonly findings: readonly Finding[];
  /** The model that would answer, where its window is known. */
  readonly model?: ModelWindow;
}

export function checkPreamble(chat: Chat, settings: Settings): CheckedPreamble {
  const lines = Array.from(
    chat.head.matchAll(/([^\r\n]*)(?:\r\n|\n|\r|$)/g),
    ({ 0: whole, 1: text = "", index }) => ({
      text,
      from: index,
      to: index + text.length,
      end: index + whole.length,
    }),
  );
  const questionStart = missingUserMarker(chat, isPreambleKey)?.from ?? Infinity;
  const { entries, fault } = readHead(chat.head);
  const findings: Finding[] = [];
  const chosen: ChatSettings = {};
  for (const entry of entries) {
    const line = lines[entry.line - 1];
    const finding = line && checkEntry(entry, line, settings);
    if (!finding) Object.assign(chosen, readPreamble([entry]));
    // In a question that has no marker, `x = 1` is part of the question.
    else if (finding.from < questionStart || finding.severity === "error") findings.push(finding);
  }
  const faulty = fault && lines[fault.line - 1];
  if (fault && faulty && faulty.from < questionStart)
    findings.push(
      fault.kind === "quote"
        ? badLine(faulty, appStrings.preambleQuote(fault.line))
        : badLine(faulty, appStrings.preambleText(fault.line), addingUserMarker(faulty, chat)),
    );
  return { findings, model: modelOf(settings, chosen) };
}

function checkEntry(entry: PreambleEntry, line: Line, settings: Settings): Finding | undefined {
  if (!isPreambleKey(entry.key)) return unknownKey(entry.key, line);
  try {
    const { selectedConfig } = readPreamble([entry]);
    return selectedConfig === undefined ? undefined : unknownConfig(selectedConfig, line, settings);
  } catch (error) {
    return badLine(line, failureMessage(error), deleting(line));
  }
}

/** Other tools keep keys of their own here, so only a typo of one of ours is an error. */
function unknownKey(key: string, line: Line): Finding {
  const span = spanOf(key, line, 0);
  const meant = nearestName(key, PREAMBLE_KEYS) ?? PREAMBLE_KEYS.find((name) => key === `chatmd.${name}`);
  const finding = { code: "unknown-key", ...span, message: strings.unknownKey(key) } as const;
  if (!meant) return { ...finding, severity: "warning", fix: deleting(line) };
  const message = `${finding.message} ${strings.didYouMean(meant)}`;
  return { ...finding, severity: "error", message, fix: changing({ ...span, insert: meant }) };
}

function unknownConfig(name: string, line: Line, settings: Settings): Finding | undefined {
  try {
    entryNamed(settings, name);
    return undefined;
  } catch (error) {
    const span = spanOf(name, line, line.text.indexOf("="));
    const meant = nearestName(name, [...settings.apiConfigs.keys()]);
    const fix = meant === undefined ? deleting(line) : changing({ ...span, insert: meant });
    return { code: "unknown-config", severity: "error", ...span, message: failureMessage(error), fix };
  }
}

function badLine({ from, to }: Line, message: string, fix?: Finding["fix"]): Finding {
  return { code: "bad-preamble", severity: "error", from, to, message, fix };
}

function addingUserMarker({ from }: Line, chat: Chat): Finding["fix"] {
  const insert = blockMarker("user").replace("\n", lineEndOf(chat));
  return { title: strings.moveUnderUser, edit: { from, to: from, insert } };
}

function spanOf(word: string, line: Line, after: number): Span {
  const from = line.from + line.text.indexOf(word, after);
  return { from, to: from + word.length };
}

function deleting({ from, end }: Line): Finding["fix"] {
  return { title: strings.deleteLine, edit: { from, to: end, insert: "" } };
}

function changing(edit: Edit): Finding["fix"] {
  return { title: lintStrings.changeTo(edit.insert), edit };
}

function modelOf(settings: Settings, chosen: ChatSettings): ModelWindow | undefined {
  try {
    const { model = "", contextWindow } = describeModel(settings, chosen) ?? {};
    return contextWindow === undefined ? undefined : { name: model, window: contextWindow };
  } catch (error) {
    // A broken config is no fault of the chat.
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
