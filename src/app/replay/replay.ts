import { withoutSecrets } from "../../chat/lint/secrets.ts";
import { clip } from "../../common/clip.ts";
import { Failure } from "../../common/failure.ts";
import type { Preset } from "../../common/modes.ts";
import { ownArguments } from "../../common/synonyms.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Host } from "../host.ts";
import { createServices, type Services } from "../services.ts";
import { peekSettings } from "../settings/load.ts";
import { copyWorkspace } from "./copy-workspace.ts";
import { createPlayer, type Outcome } from "./player.ts";
import { type RecordedCall, recordedCalls } from "./recording.ts";
import { createReplayTools, type ReplayTools } from "./replay-tools.ts";
import { type CopiedRoot, relocator, rootNamer } from "./root-paths.ts";
import { scratchView } from "./sandbox-view.ts";
import { strings } from "./strings.ts";

interface ReplayOptions {
  readonly preset?: Preset;
  /** The git revision that the recording started from. By default, the workspace as it is. */
  readonly revision?: string;
  /** Where each root lay when the chat was recorded, in the order of the roots. */
  readonly recordedIn: readonly string[];
  /** What scripts may read outside the copy. */
  readonly readable: readonly string[];
  readonly ignore: readonly RegExp[];
  readonly signal: AbortSignal;
}

export interface ReplayedCall extends Outcome {
  readonly file: string;
  readonly line: number;
  readonly name: string;
  /** Its command, path or query. */
  readonly subject: string;
  /** In the recording. */
  readonly changedFiles: boolean;
}

/** Plays a chat's calls in a scratch copy of the workspace. Neither the chat nor the workspace is changed. */
export async function* replayChat(
  host: Host,
  path: string,
  options: ReplayOptions,
): AsyncGenerator<ReplayedCall> {
  const { preset, revision, recordedIn, ignore, signal } = options;
  const original = peekSettings(host);
  const calls = recordedCalls(realPath(path), original.assetsPath);
  if (!calls.some(({ result }) => result && !result.note.slim)) throw new Failure(strings.noCalls(path));

  const roots = host.roots().map(realPath);
  const scratch = copyWorkspace(roots, revision);
  const copiedRoots = host.roots().map(
    (root, index): CopiedRoot => ({
      copy: scratch.copyOf(realPath(root)),
      originals: [root, realPath(root), ...recordedIn.slice(index, index + 1)],
    }),
  );
  const relocate = relocator(copiedRoots);
  const play = createPlayer(relocate, { nameRoots: rootNamer(copiedRoots), ignore }, signal);
  const inCopy: Host = { ...host, roots: () => copiedRoots.map(({ copy }) => copy) };
  const usual = createServices(inCopy);
  const view = scratchView(roots, options.readable.map(realPath));
  const services: Services = {
    ...usual,
    commandTools: (workspace) => usual.commandTools({ ...workspace, scratch: view }),
  };
  const { allow, ask, deny } = original.rules;
  const rules = { allow: allow.map(relocate), ask: ask.map(relocate), deny: deny.map(relocate) };
  const toolsOptions = { host: inCopy, services, settings: { ...original, rules }, preset, signal };
  const toolsByChat = new Map<string, ReplayTools>();
  try {
    for (const recorded of calls) {
      const replayTools =
        toolsByChat.get(recorded.file) ??
        (await createReplayTools(scratch.copyOf(recorded.file), toolsOptions));
      toolsByChat.set(recorded.file, replayTools);
      yield { ...described(recorded), ...(await play(recorded, replayTools)) };
    }
  } finally {
    await services.dispose();
    for (const replayTools of toolsByChat.values()) replayTools.close();
    scratch.remove();
  }
}

function described({ file, line, call, result }: RecordedCall): Omit<ReplayedCall, keyof Outcome> {
  const { command, query, path, from } = ownArguments(call.name, call.arguments);
  const subject = clip(withoutSecrets(`${command ?? query ?? path ?? from ?? ""}`).replace(/\s+/g, " "), 100);
  return { file, line, name: call.name, subject, changedFiles: result?.note.files !== undefined };
}
