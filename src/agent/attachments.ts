import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { bodyOf, isBlank, tidy } from "../chat/body.ts";
import type { Link } from "../chat/links.ts";
import type { Block, Chat } from "../chat/parse.ts";
import { inContext } from "../chat/turns.ts";
import { Failure, messageOf } from "../common/failure.ts";
import { sha256 } from "../common/hash.ts";
import { modelMediaType } from "../common/media.ts";
import { expandHome, resolveLink } from "../common/paths.ts";
import type { Attachment } from "../prompt/sources.ts";
import { linksOf } from "../prompt/user-content.ts";
import type { Snapshot, Snapshots } from "../storage/snapshots.ts";
import { decodeText, type EncodingScope } from "../tools/builtin/encoding.ts";
import { unsavedBytes } from "../tools/builtin/text-file.ts";
import { learnKeys, withoutKeys } from "../tools/workspace-keys.ts";
import { decideAll, type Gate, passGate } from "./gate.ts";
import { strings } from "./strings.ts";

const LIMIT_MB = 20;

interface AttachmentOptions {
  readonly chatFolder: string;
  readonly workspace: EncodingScope;
  readonly gate: Gate;
  readonly snapshots: Snapshots;
  /** Files that the person has just named on purpose, which is their consent. */
  readonly consented: readonly string[];
  readonly signal: AbortSignal;
  warn(message: string): void;
}

/** `sending`: the last turn. `unanswered`: above it, with no reply yet. `answered`: history. */
type Age = "sending" | "unanswered" | "answered";

/** A file is read when its turn is sent. From then on, its snapshot stands for it. */
export class Attachments {
  private readonly loaded = new WeakMap<Block, Map<string, Attachment | undefined>>();

  constructor(private readonly options: AttachmentOptions) {}

  get(block: Block, link: Link): Attachment | undefined {
    return this.loaded.get(block)?.get(link.target);
  }

  /** Rejects when a file that the last turn links cannot be sent. */
  async load(chat: Chat): Promise<void> {
    const { blocks } = chat;
    const firstSent = blocks.length - inContext(chat).blocks.length;
    const isSettled = (block: Block, index: number): boolean => index < firstSent || this.loaded.has(block);
    const lastReply = blocks.findLastIndex((block) => block.role === "assistant" && !isBlank(block));
    const lastTurn = blocks.findLastIndex((block) => block.role === "user" && !isBlank(block));
    const linking: { block: Block; index: number }[] = [];
    blocks.forEach((block, index) => {
      if (block.role === "user" && linksOf(block).length > 0) linking.push({ block, index });
    });
    if (linking.every(({ block, index }) => isSettled(block, index))) return;
    const repeats = new Map<string, number>();
    for (const { block, index } of linking) {
      const words = wordsHash(block);
      const repeat = (repeats.get(words) ?? 0) + 1;
      repeats.set(words, repeat);
      if (isSettled(block, index)) continue;
      const age = index < lastReply ? "answered" : index < lastTurn ? "unanswered" : "sending";
      const files = new Map<string, Attachment | undefined>();
      for (const link of linksOf(block)) {
        const key = snapshotKey(words, repeat, link.target);
        if (!files.get(link.target)) files.set(link.target, await this.attach(link, key, age));
      }
      this.loaded.set(block, files);
    }
  }

  private async attach(link: Link, key: string, age: Age): Promise<Attachment | undefined> {
    const { snapshots, gate, warn } = this.options;
    const path = linkedPath(link.target, this.options.chatFolder);
    try {
      const sent = age === "answered" ? snapshots.get(key) : undefined;
      if (sent !== undefined) {
        const [decision] = await decideAll(gate, [{ kind: "attach", path }]);
        const barred = typeof sent !== "string" && decision?.verdict === "deny";
        return await this.contentOf(link, path, barred ? "File withheld" : sent);
      }
      const snapshot = await this.read(link, path);
      if (snapshot === undefined) return undefined;
      const content = await this.contentOf(link, path, snapshot);
      snapshots.set(key, snapshot);
      return content;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!link.certain && !(error instanceof TooLarge)) return undefined;
      if (age === "sending") throw new Failure(strings.nothingSent(error.message));
      if (age === "unanswered") warn(strings.sentWithout(error.message));
      return { type: "absent", reason: exists(path) ? "File not readable" : "File not found" };
    }
  }

  /** Undefined for a folder, which is only a name. */
  private async read({ target }: Link, path: string): Promise<Snapshot | undefined> {
    const { gate, consented, signal, warn } = this.options;
    if (!exists(path)) throw new Failure(strings.missingFile(target, path));
    const stats = statSync(path);
    if (stats.isDirectory()) return undefined;
    if (!stats.isFile()) throw new Failure(strings.unsupportedAttachment(target));
    const unsaved = unsavedBytes(this.options.workspace, path);
    if ((unsaved?.length ?? stats.size) > LIMIT_MB * 2 ** 20)
      throw new TooLarge(strings.attachmentTooLarge(target, LIMIT_MB));

    const intent = { effects: [{ kind: "attach", path }] as const, summary: strings.attach(path) };
    const { allowed, decision, by } = await passGate(
      consented.includes(path) ? consenting(gate) : gate,
      intent,
      signal,
    );
    if (!allowed) {
      warn(
        strings.withheld(target, `${decision?.reason} ${by === "nobody" ? strings.nobodyToAsk : ""}`.trim()),
      );
      return "File withheld";
    }
    try {
      return unsaved ?? readFileSync(path);
    } catch (error) {
      throw new Failure(strings.unreadableAttachment(target, messageOf(error)));
    }
  }

  private async contentOf({ target }: Link, path: string, snapshot: Snapshot): Promise<Attachment> {
    if (typeof snapshot === "string") return { type: "absent", reason: snapshot };
    const mediaType = modelMediaType(snapshot);
    if (mediaType === "application/pdf")
      return { type: "pdf", name: basename(target), base64: snapshot.toString("base64") };
    if (mediaType) return { type: "image", mediaType, base64: snapshot.toString("base64") };
    const text = await decodeText(this.options.workspace, path, snapshot);
    if (text === undefined) throw new Failure(strings.unsupportedAttachment(target));
    learnKeys(path, text);
    return { type: "text", text: withoutKeys(text, this.options.workspace.roots).replaceAll("\r\n", "\n") };
  }
}

export function wordsHash(message: Block): string {
  return sha256(tidy(bodyOf(message).text));
}

/** `repeat` counts the messages with these words, from 1. */
export function snapshotKey(words: string, repeat: number, target: string): string {
  return `${words} ${repeat} ${target}`;
}

export function linkedPath(target: string, chatFolder: string): string {
  const paths = pathsFor(target, chatFolder);
  return paths.find(exists) ?? paths[0];
}

class TooLarge extends Failure {}

/** Naming a file answers the question that can be answered for good, but not one that is asked each time. */
function consenting(gate: Gate): Gate {
  const refuse = async (): Promise<{ answer: "deny" }> => ({ answer: "deny" });
  return {
    ...gate,
    approve: async (request, signal) =>
      request.decision.grant ? { answer: "always" } : (gate.approve ?? refuse)(request, signal),
  };
}

/** The target as typed, and then as a URL, which is how editors write what is dropped in. */
function pathsFor(target: string, chatFolder: string): [string, ...string[]] {
  const locate = (path: string): string => resolveLink(chatFolder, expandHome(path, homedir()));
  const fromUrl = decodePercents(
    target.replace(/#[\w-]*$/, "").replace(/^file:\/\/(?:\/(?=[a-z](?::|%3A)))?/i, ""),
  );
  return [locate(target), locate(fromUrl), locate(target.replace(/\\(?=[ ()[\]<>])/g, ""))];
}

function exists(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A name that the system refuses, such as one that is too long.
    return false;
  }
}
