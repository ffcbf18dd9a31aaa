import * as vscode from "vscode";
import type { Session } from "../session.ts";
import { completeInChats, hoverInChats } from "./assistance.ts";
import { colourChats } from "./colours.ts";
import { lintChats } from "./diagnostics.ts";
import { foldChats } from "./folding.ts";
import { offerActions } from "./lenses.ts";
import { outlineChats } from "./outline.ts";
import { keepPace } from "./pace.ts";

export function supportChats(session: Session): vscode.Disposable {
  const pace = keepPace();
  return vscode.Disposable.from(
    pace,
    colourChats(pace),
    foldChats(pace),
    outlineChats(),
    offerActions(session, pace),
    completeInChats(session),
    hoverInChats(session),
    lintChats(session.host, pace),
  );
}
