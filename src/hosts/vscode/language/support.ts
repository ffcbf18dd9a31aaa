import * as vscode from "vscode";
import type { Session } from "../session.ts";
import { completeInChats, hoverInChats } from "./assistance.ts";
import { colourChats } from "./colours.ts";
import { lintChats } from "./diagnostics.ts";
import { watchEditors } from "./editor-events.ts";
import { leaveEnterInLists } from "./enter-key.ts";
import { foldChats } from "./folding.ts";
import { offerActions } from "./lenses.ts";
import { outlineChats } from "./outline.ts";
import { takeInputDuringRuns } from "./run-input.ts";

export function supportChats(session: Session): vscode.Disposable {
  const events = watchEditors();
  return vscode.Disposable.from(
    events,
    colourChats(events),
    foldChats(events),
    outlineChats(),
    leaveEnterInLists(),
    takeInputDuringRuns(),
    offerActions(session, events),
    completeInChats(session),
    hoverInChats(session),
    lintChats(session.host, events),
  );
}
