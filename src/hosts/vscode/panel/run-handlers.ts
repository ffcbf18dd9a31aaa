import type { RunOptions } from "../../../app/engine.ts";
import { createOwnChat } from "../../../app/own-chats.ts";
import { saveDraft, sendAttached } from "../../../app/transcript/drafts.ts";
import { blockMarker } from "../../../chat/markers.ts";
import type { QueueChange } from "../../../chat/queue-edits.ts";
import { Failure } from "../../../common/failure.ts";
import type { RunRequests } from "../../webview/chat-protocol.ts";
import type { Handlers } from "../../webview/protocol.ts";
import { chatFileAt, chatTextAt } from "../buffer/chat-at.ts";
import { warnOfOriginal } from "../original-extension.ts";
import { startPanelRun } from "../run-chat.ts";
import { endings, runAt } from "../runs.ts";
import { strings as editorStrings } from "../strings.ts";
import { waiting } from "../waiting.ts";
import type { Panel } from "./panel.ts";
import { strings } from "./strings.ts";

const COMPACT = /^\/compact(?:\s+(.+))?$/s;

export function runHandlers(panel: Panel): Handlers<RunRequests> {
  const { session } = panel;

  const changeQueue = async (path: string, change: QueueChange): Promise<"running" | "paused"> =>
    (await session.engine()).changeQueue(chatFileAt(path), change);

  /** Rejects if the run could not even write the message, so that the page puts it back in the box. */
  async function runWith(path: string, message: RunOptions["message"]): Promise<void> {
    const before = chatTextAt(path);
    startPanelRun(session, path, { message });
    await runAt(path)?.ended();
    const ending = endings.get(path);
    if (ending?.kind === "failed" && chatTextAt(path) === before) throw new Failure(strings.notSent);
  }

  function compact(focus?: string): void {
    panel.chat.refuseIfRunning();
    if (!panel.chat.path) throw new Failure(strings.nothingToCompact);
    startPanelRun(session, panel.chat.path, { compact: { focus } });
  }

  return {
    async send({ text, attachments: attached }, lane): Promise<void> {
      const roots = session.host.roots();
      const compacting = attached.length === 0 && COMPACT.exec(text.trim());
      if (compacting) return compact(compacting[1]);
      if (warnOfOriginal()) throw new Failure(editorStrings.originalIsActive);
      panel.chat.refuseIfElsewhere();
      saveDraft(roots, panel.chat.path, { text: "", attachments: [] });
      if (!panel.chat.path) panel.open(createOwnChat(roots, panel.chat.unstarted + blockMarker("user")));
      const { path, assetsFolder } = panel.chat;
      await sendAttached(attached, assetsFolder, async (attachments) => {
        if (!runAt(path)) return runWith(path, { text, attachments });
        if ((await changeQueue(path, { kind: "add", text, links: attachments, lane })) === "running") return;
        // The run ended just as the message came.
        await runAt(path)?.ended();
        startPanelRun(session, path);
      });
    },
    stop: async () => runAt(panel.chat.path)?.cancel(),
    resume: (options) => startPanelRun(session, panel.chat.path, options),
    answer: (id, answer) => waiting.get(id)?.answer(answer),
    changeQueue: async (change) => void (await changeQueue(panel.chat.path, change)),
    compact,
  };
}
