import type { Block, Chat } from "../chat/parse.ts";
import type { Turn } from "../chat/turns.ts";
import type { Profile } from "../config/profile.ts";
import type { Message, ModelRequest } from "../prompt/request.ts";
import type { Quirks, ReplyEnd, ReplyOptions } from "../providers/reply.ts";
import type { Assets } from "../storage/assets.ts";
import type { Journal } from "../storage/journal.ts";
import type { ThinkingMap } from "../storage/thinking-map.ts";
import type { Inbox, PreparedCall, Tool, ToolOutput } from "../tools/tool.ts";
import type { RunEvent } from "./events.ts";
import type { Gate, Ruling } from "./gate.ts";
import type { Guards } from "./guards.ts";
import type { LiveChat } from "./live-chat.ts";

export interface Tools {
  /** The same array for as long as nothing changes. */
  readonly offered: readonly Tool[];
  /** By its name in the file or on the wire. One that exists but is not offered is found too. */
  find(name: string): Tool | undefined;
  /** What the model is told when it calls a tool that `find` gives, but which this chat may not use. */
  barred(tool: Tool): string | undefined;
}

export interface Model {
  readonly profile: Profile;
  streamReply(options: ReplyOptions): Promise<ReplyEnd>;
}

export interface Prompt {
  readonly request: ModelRequest;
  readonly tools: Tools;
  readonly textProtocol: boolean;
  /** Those that this reply is handed without calling for them. */
  readonly skills?: readonly string[];
}

/** Everything that one chat's steps draw on. It holds no state of the conversation: that is the file's. */
export interface RunDependencies extends Model {
  readonly quirks: Quirks;
  readonly gate: Gate;
  readonly assets: Assets;
  readonly thinkingMap: ThinkingMap;
  /** For the audit note. */
  displayPath(path: string): string;
  tools(chat: Chat): Promise<Tools>;
  prompt(chat: Chat): Promise<Prompt>;
  /** One turn as the model would get it, once `prompt` has loaded its attachments. */
  messagesOf(turn: Turn, trimmed: boolean): readonly Message[];
  /** The instructions of the skill that this message invokes. */
  invokedSkill(message: Block): string | undefined;
}

export interface Run extends RunDependencies {
  readonly live: LiveChat;
  readonly journal: Journal;
  readonly guards: Guards;
  /** That of a sub-task's parent, whose messages hold and stop it too. */
  readonly parentInbox?: Inbox;
  readonly signal: AbortSignal;
  emit(event: RunEvent): void;
  /** Saves what an allowed call may change, so that it can be undone. What it gives is called at the end. */
  beforeCall(call: {
    readonly prepared: PreparedCall;
    readonly ruling: Ruling;
  }): Promise<(output?: ToolOutput) => void> | undefined;
  /** Adds to the audit notes of earlier commands the files that a scan has found since. */
  completeNotes(): Promise<void>;
}

/** The quirk of an endpoint that has refused `tools`. */
export const NO_NATIVE_TOOLS = "no-native-tools";
