// A selection or a diagnostic reaches a chat as a copy, in which the gate could no longer see its source.
// So the source is judged before the copy is made.
import { isAbsolute } from "node:path";
import { type Gate, passGate } from "../../agent/gate.ts";
import { ownChatsFolder } from "../../storage/chat-folders.ts";
import { realPath } from "../../storage/real-path.ts";
import { displayPath } from "../../tools/builtin/paths.ts";
import type { Problem } from "../../tools/editor-port.ts";
import { learnKeys, workspaceKeys } from "../../tools/workspace-keys.ts";
import type { Host } from "../host.ts";
import { policyFor } from "../permissions.ts";
import { peekSettings } from "../settings/load.ts";
import { strings } from "./strings.ts";

const NEVER = new AbortController().signal;

/** Why the text that is selected in this file may not be sent. Undefined if it may. */
export async function selectionRefusal(host: Host, path: string): Promise<string | undefined> {
  // A buffer that was never saved.
  if (!isAbsolute(path)) return undefined;
  // So that the copy is made without them.
  workspaceKeys(host.roots());
  learnKeys(path, host.editor?.unsavedText(path));
  const shown = displayPath(host.roots(), path);
  const summary = strings.sendSelection(shown);
  const gate = excerptGate(host, async (reason) => host.person?.confirm(summary, reason));
  const { allowed, decision } = await passGate(gate, { effects: [{ kind: "attach", path }], summary }, NEVER);
  return allowed ? undefined : strings.selectionWithheld(shown, decision?.reason ?? "");
}

/** Takes in the whole of a key that the range cuts, since a part would not be recognised and hidden. */
export function withWholeKeys(text: string, from: number, to: number): string {
  const cutAt = (edge: number): { start: number; end: number }[] =>
    [...workspaceKeys([]).keys()].flatMap((key) => {
      const start = edge > 0 ? text.lastIndexOf(key, edge - 1) : -1;
      return start >= 0 && start + key.length > edge ? { start, end: start + key.length } : [];
    });
  return text.slice(
    Math.min(from, ...cutAt(from).map(({ start }) => start)),
    Math.max(to, ...cutAt(to).map(({ end }) => end)),
  );
}

/** A message often quotes the line that it is about. The person has not named these files, so is not asked. */
export async function sendableProblems(host: Host, problems: readonly Problem[]): Promise<Problem[]> {
  const gate = excerptGate(host, async () => false);
  const paths = new Set(problems.map(({ path }) => path));
  for (const path of paths) {
    const { allowed } = await passGate(gate, { effects: [{ kind: "attach", path }], summary: path }, NEVER);
    if (!allowed) paths.delete(path);
  }
  return problems.filter(({ path }) => paths.has(path));
}

/** Choosing an excerpt is consent to send it, but not the rest of its file, so nothing is remembered. */
function excerptGate(host: Host, confirm: (reason: string) => Promise<boolean | undefined>): Gate {
  return {
    policy: { ...policyFor(host, peekSettings(host)), readableFolders: [realPath(ownChatsFolder())] },
    approve: async ({ decision }) => ({
      answer: decision.grant || (await confirm(decision.reason)) ? "once" : "deny",
    }),
    remember: () => {},
  };
}
