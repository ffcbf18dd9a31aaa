import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { withUnsaved } from "../../../app/history/unsaved.ts";
import type { Host } from "../../../app/host.ts";
import { isLockedForReview } from "../../../app/review/locked-chat.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { SavedText } from "../../../app/transcript/saved-text.ts";
import { setupOf } from "../../../app/transcript/setup.ts";
import { TASK_LENGTH } from "../../../app/transcript/totals.ts";
import { Transcript } from "../../../app/transcript/transcript.ts";
import { applyEdit, type Edit } from "../../../chat/edit.ts";
import { clip } from "../../../common/clip.ts";
import { Failure, messageOf } from "../../../common/failure.ts";
import { currentLanguage } from "../../../common/language.ts";
import { visible } from "../../../common/visible.ts";
import { DEFAULTS } from "../../../config/schema.ts";
import { type Assets, chatAssets } from "../../../storage/assets.ts";
import { assetsFolder } from "../../../storage/chat-folders.ts";
import { isLocked } from "../../../storage/lock.ts";
import type { RunView } from "../../webview/chat-protocol.ts";
import type { State } from "../../webview/protocol.ts";
import { chatOf } from "../buffer/buffers.ts";
import { changeChatAt } from "../buffer/chat-at.ts";
import { documentAt, isChat } from "../chat-documents.ts";
import { isHeldElsewhere, recoverAt } from "../recovery.ts";
import { endings, runAt, runOutput, statusChanged } from "../runs.ts";
import { strings } from "./strings.ts";

/** Changes that come faster than this cross to the page together. */
const FRAME_MS = 30;
/** A growing turn crosses whole, so a huge one crosses less often, and the work in a second stays the same. */
const CHARACTERS_PER_MS = 1000;
const SLOWEST_FRAME_MS = 1000;
/** No file event comes when the holder is killed, or writes words only to its journal. */
const LOCK_CHECK_MS = 500;

/** Follows one chat, in its editor or on disk, and tells the page what has changed. */
export class ShownChat {
  readonly transcript: Transcript;
  readonly assetsFolder: string;
  readonly assets: Assets;
  /** The preamble of a chat that has no file yet. */
  unstarted = "";
  private readonly saved: SavedText;
  private readonly watches: vscode.Disposable;
  /** By key of the state, the JSON that the page has. */
  private readonly sent = new Map<string, string>();
  /** It is newly shown, or another process held it when last seen. */
  private mayNeedRecovery = true;
  private setupFor: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;

  /** `path` is real, or empty for a chat that is not yet started. */
  constructor(
    private readonly host: Host,
    readonly path: string,
    private readonly push: (state: Partial<State>) => void,
    /** While it is not, nothing is read and no timer runs: `refresh` catches up. */
    private readonly isVisible: () => boolean,
  ) {
    this.assetsFolder = assetsFolder(path, assetsPath(host));
    this.assets = chatAssets(dirname(path), this.assetsFolder);
    this.transcript = new Transcript(this.assets);
    this.saved = new SavedText(path);
    const soon = (): void => this.publishIn(FRAME_MS);
    const onText = (): void => {
      const paced = Math.min(this.transcript.lastTurnLength / CHARACTERS_PER_MS, SLOWEST_FRAME_MS);
      this.publishIn(Math.max(FRAME_MS, paced));
    };
    const ifOwn = (document: vscode.TextDocument): unknown =>
      isChat(document) && (document.isClosed || document === documentAt(path)) && onText();
    const folder = path ? watchBeside(path, onText) : undefined;
    this.watches = vscode.Disposable.from(
      statusChanged.event(soon),
      runOutput.event(soon),
      vscode.workspace.onDidChangeTextDocument(({ document }) => ifOwn(document)),
      vscode.workspace.onDidCloseTextDocument(ifOwn),
      { dispose: () => folder?.close() },
    );
  }

  async change(plan: (text: string) => Edit): Promise<void> {
    if (this.path) await changeChatAt(this.path, plan);
    else this.unstarted = applyEdit(this.unstarted, plan(this.unstarted));
    this.publish();
  }

  refuseIfRunning(): void {
    if (this.run().kind !== "idle") throw new Failure(strings.stopFirst);
  }

  refuseIfElsewhere(): void {
    if (this.run().kind === "elsewhere") throw new Failure(strings.runsElsewhere);
  }

  run(): RunView {
    const run = this.path ? runAt(this.path) : undefined;
    if (run?.activity.kind === "retrying") return run.activity;
    if (run) {
      const subTasks = run.subTasks.flatMap(({ path, task }) =>
        isLocked(path) ? { path, task: clip(task, TASK_LENGTH) } : [],
      );
      return { ...run.activity, output: visible(run.output), subTasks };
    }
    return this.path && isHeldElsewhere(this.path) && !isLockedForReview(this.path)
      ? { kind: "elsewhere" }
      : { kind: "idle", ending: endings.get(this.path) };
  }

  /** After a change of settings: the language, the model line and the first start follow. */
  refresh(): void {
    this.setupFor = undefined;
    this.publish();
  }

  /** `along` crosses in the same message, so that the page never draws one without the other. */
  publish(along: Partial<State> = {}): void {
    clearTimeout(this.timer);
    this.dueAt = Infinity;
    const run = this.run();
    const problem = this.read(run);
    const { chat } = this.transcript;
    if (this.path && run.kind === "idle" && this.mayNeedRecovery) void recoverAt(this.path);
    this.mayNeedRecovery = run.kind === "elsewhere";
    if (run.kind === "elsewhere") this.publishIn(LOCK_CHECK_MS);
    // A run may have learnt of the model, or had a config chosen.
    const setupFor = `${run.kind} ${chat.head}`;
    const state: Partial<State> = {
      heading: {
        title: this.transcript.title,
        problem,
        isGone: problem !== undefined && !existsSync(this.path),
      },
      transcript: this.transcript.update(),
      work: this.transcript.work(),
      run,
      ...(setupFor !== this.setupFor && { setup: setupOf(this.host, chat) }),
      // After the setup, since reading the settings sets it.
      language: currentLanguage(),
    };
    this.setupFor = setupFor;
    const changes = Object.entries(state).filter(([key, value]) => this.hasChanged(key, value));
    const message = { ...along, ...Object.fromEntries(changes) };
    if (Object.keys(message).length > 0) this.push(message);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watches.dispose();
  }

  private publishIn(ms: number): void {
    const at = performance.now() + ms;
    if (at >= this.dueAt || !this.isVisible()) return;
    clearTimeout(this.timer);
    this.dueAt = at;
    this.timer = setTimeout(() => this.publish(), ms);
  }

  private read(run: RunView): string | undefined {
    try {
      const { path, transcript } = this;
      const document = documentAt(path);
      if (!path) transcript.follow(this.unstarted);
      else if (document?.isDirty) transcript.follow(chatOf(document));
      else {
        const { text, edit } = this.saved.read(run.kind !== "idle");
        const whole = run.kind === "elsewhere" ? withUnsaved(path, text) : text;
        transcript.follow(whole, whole === text ? edit : undefined);
      }
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private hasChanged(key: string, value: unknown): boolean {
    const json = JSON.stringify(value);
    const hasChanged = json !== this.sent.get(key);
    this.sent.set(key, json);
    return hasChanged;
  }
}

/** A fault in the settings is shown with the chat's setup. */
function assetsPath(host: Host): string {
  try {
    return peekSettings(host).assetsPath;
  } catch {
    return DEFAULTS.assetsPath;
  }
}

/** The folder is watched, since a save may replace the file, and the lock lies beside it. */
function watchBeside(path: string, onChange: () => void): FSWatcher | undefined {
  try {
    const watcher = watch(dirname(path), (_, name) => (!name || name.includes(basename(path))) && onChange());
    return watcher.on("error", onChange);
  } catch {
    // Reading the chat meets the same fault, and says so.
    return undefined;
  }
}
