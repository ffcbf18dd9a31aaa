import { readChat, settingsOf } from "../../app/chat-settings.ts";
import type { Engine } from "../../app/engine.ts";
import { withChatLock } from "../../app/history/with-lock.ts";
import type { Host } from "../../app/host.ts";
import { handOff } from "../../app/long-work/handoff.ts";
import { NoModelFailure } from "../../app/models/select-config.ts";
import { createOwnChat } from "../../app/own-chats.ts";
import { peekSettings } from "../../app/settings/load.ts";
import {
  chooseModel,
  chooseThinkingDepth,
  type OpenChat,
  switchConfig,
} from "../../app/setup/dialogs/choose-model.ts";
import { selectConfig } from "../../app/setup/dialogs/edit-config.ts";
import { login } from "../../app/setup/dialogs/login.ts";
import { listSkills } from "../../app/skills/selection.ts";
import { blockMarker } from "../../chat/markers.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import { Failure, failureMessage, messageOf } from "../../common/failure.ts";
import { MODES, PRESETS } from "../../common/modes.ts";
import { diskChatFile, editOnDisk, readChatText } from "../../storage/disk-file.ts";
import { realPath } from "../../storage/real-path.ts";
import { skillNamed } from "../../tools/skills/skill.ts";
import { attachable, messageWith, typedPath } from "./attachments.ts";
import { rememberRoots } from "./chat-roots.ts";
import { BadArgument, EXIT, oneOf } from "./command.ts";
import { helpStrings } from "./help-strings.ts";
import { QUEUE_COMMANDS, runQueueCommand } from "./queue-commands.ts";
import { strings } from "./strings.ts";
import { onTyped, readLine } from "./terminal/keyboard.ts";
import { shownPath, tell } from "./terminal/output.ts";
import { runTurn, type Turn } from "./turn.ts";

interface Conversation {
  readonly host: Host;
  readonly engine: Engine;
  /** Absent until there is something to write, so that leaving at once leaves no empty chat behind. */
  path?: string;
  /** What every turn runs with. */
  turn: Turn;
  /** For the next message. */
  readonly attachments: string[];
}

/** It may give a line to show. */
type Action = (talk: Conversation, argument: string) => unknown;

/** These work only between runs. */
const ACTIONS: Readonly<Record<string, Action>> = {
  "/help": () => helpStrings.conversation,
  "/attach"({ attachments }, typed): string {
    const path = attachable(typedPath(typed));
    attachments.push(path);
    return strings.willAttach(shownPath(path));
  },
  "/mode"(talk, mode): string {
    talk.turn = { ...talk.turn, mode: oneOf("/mode", mode, MODES) };
    return strings.fromNowOn("mode", mode);
  },
  "/preset"(talk, preset): string {
    talk.turn = { ...talk.turn, preset: oneOf("/preset", preset, PRESETS) };
    return strings.fromNowOn("preset", preset);
  },
  "/run-plan"(talk): Promise<void> {
    startedChat(talk);
    talk.turn = { ...talk.turn, mode: undefined };
    return takeTurn(talk, { executePlan: true });
  },
  "/resume": (talk) => takeTurn(talk, { resume: true }),
  "/changes": (talk, words) => runOnChat("changes", talk, words),
  "/rewind": (talk, words) => runOnChat("rewind", talk, words),
  "/config": (talk) => selectConfig(talk.host, { chat: openChat(talk) }),
  "/model": (talk) => chooseModel(talk.host, openChat(talk)),
  "/thinking": (talk) => chooseThinkingDepth(talk.host, openChat(talk)),
  "/compact": (talk, focus) => takeTurn(talk, { compact: { focus } }),
  "/handoff"(talk): string {
    talk.path = handOff(talk.host.roots(), startedChat(talk), readChatText(startedChat(talk)));
    rememberRoots(talk.path, talk.host.roots());
    return strings.savedIn(talk.path);
  },
};

/** Reads messages and slash commands until the person leaves. */
export async function converse(talk: Conversation, opening: string): Promise<number> {
  const history: string[] = [];
  const completions = (): string[] => slashCommands(talk.host);
  tell(strings.howToTalk, "dim");
  for (
    let input: string | undefined = opening;
    input !== undefined;
    input = await readLine("› ", { history, completions })
  ) {
    if (slashCommandIn(input).name === "/exit") break;
    await respond(talk, input).catch((error) => tell(failureMessage(error), "warning"));
  }
  return EXIT.done;
}

function slashCommands(host: Host): string[] {
  const skills = listSkills(host).skills.map(({ name }) => `/${name}`);
  return [...Object.keys(ACTIONS), ...QUEUE_COMMANDS, "/exit", ...skills];
}

async function respond(talk: Conversation, input: string): Promise<void> {
  const { name, argument } = slashCommandIn(input);
  const action = ACTIONS[name];
  if (action) {
    const outcome = await action(talk, argument);
    if (typeof outcome === "string") tell(outcome);
  } else if (QUEUE_COMMANDS.includes(name)) await runQueueCommand(talk.engine, chatOf(talk), name, argument);
  else if (name && !skillNamed(listSkills(talk.host).skills, name.slice(1)))
    throw new Failure(strings.noSuchCommand(name));
  else if (input.trim() !== "")
    await takeTurn(talk, { message: messageWith(input, talk.attachments.splice(0)) });
}

function listenForMessages(engine: Engine, path: string): () => Promise<boolean> {
  const changes: Promise<unknown>[] = [];
  const stop = onTyped((input) => {
    const { name, argument } = slashCommandIn(input);
    if (name in ACTIONS || name === "/exit") return tell(strings.notDuringRun(name), "warning");
    const change = QUEUE_COMMANDS.includes(name)
      ? runQueueCommand(engine, path, name, argument)
      : engine.changeQueue(diskChatFile(path), { kind: "add", text: input });
    changes.push(change.catch((error) => tell(messageOf(error), "warning")));
  });
  return async () => {
    await stop();
    return (await Promise.all(changes)).includes("paused");
  };
}

/** The name is empty for a message, also one that begins with a path. */
function slashCommandIn(input: string): { name: string; argument: string } {
  const [, name = "", argument = ""] = /^(\/[\w-]+)(?:\s+(.*))?$/s.exec(input.trim()) ?? [];
  return { name, argument };
}

/** Its file, which is made now if there is none. */
export function chatOf(talk: Conversation): string {
  if (talk.path) return talk.path;
  talk.path = createOwnChat(talk.host.roots(), blockMarker("user"));
  rememberRoots(talk.path, talk.host.roots());
  tell(strings.savedIn(talk.path), "dim");
  return talk.path;
}

function startedChat({ path }: Conversation): string {
  if (!path) throw new Failure(strings.nothingSaidYet);
  return path;
}

/** With no model yet, it helps to set one up, and then sends the message that is already in the chat. */
async function takeTurn(talk: Conversation, input: Turn): Promise<void> {
  const path = input.message ? chatOf(talk) : startedChat(talk);
  const turn: Turn = { ...talk.turn, ...input, listen: () => listenForMessages(talk.engine, path) };
  try {
    await runTurn(talk.engine, path, turn);
  } catch (error) {
    if (!(error instanceof NoModelFailure)) throw error;
    tell(strings.setUpFirst);
    const outcome = await login(talk.host);
    if (!outcome) throw error;
    tell(outcome);
    await runTurn(talk.engine, path, turn);
  }
  tell("");
}

/** Runs one of chatmd's own commands with this chat as its FILE. */
async function runOnChat(name: "changes" | "rewind", talk: Conversation, typed: string): Promise<void> {
  const words = Array.from(typed.matchAll(/(["'])(.*?)\1|\S+/g), ([word, , quoted]) => quoted ?? word);
  const { command } = await (name === "changes"
    ? import("./commands/changes.ts")
    : import("./commands/rewind.ts"));
  try {
    await command([startedChat(talk), ...words], "conversation");
  } catch (error) {
    if (!(error instanceof BadArgument)) throw error;
    tell(
      helpStrings.sentences([helpStrings.stray(error.argument), helpStrings.see(`chatmd ${name}`)]),
      "warning",
    );
  }
}

/** A choice goes into the preamble. So does `--profile` then, which would otherwise overrule it. */
function openChat(talk: Conversation): OpenChat {
  const file: OpenChat = {
    settings: talk.path ? settingsOf(readChat(readChatText(talk.path))) : {},
    set(key, value): Promise<void> {
      const path = realPath(chatOf(talk));
      return withChatLock(path, () => editOnDisk(path, (text) => setPreambleValue(text, key, value)));
    },
  };
  const { profile } = talk.turn;
  if (profile === undefined) return file;
  return {
    settings: { ...file.settings, selectedConfig: profile },
    async set(key, value): Promise<void> {
      if (talk.turn.profile) await switchConfig(file, peekSettings(talk.host), profile);
      talk.turn = { ...talk.turn, profile: undefined };
      await file.set(key, value);
    },
  };
}
