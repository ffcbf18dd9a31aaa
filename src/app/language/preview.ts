import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Call } from "../../chat/calls.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { missingUserMarker } from "../../chat/preamble.ts";
import { readReply } from "../../chat/reply.ts";
import { readResult } from "../../chat/results.ts";
import { pairResults, type Turn, turnsOf } from "../../chat/turns.ts";
import { asString } from "../../common/json.ts";
import { visible } from "../../common/visible.ts";
import { isPreambleKey } from "../../config/preamble.ts";
import { subjectOf } from "../transcript/steps.ts";
import { type Placed, placedBlocks } from "./layout.ts";
import { type Highlight, LOCAL, safeMarkdown } from "./markdown.ts";
import { PREVIEW_STYLE } from "./preview-style.ts";
import { strings } from "./strings.ts";
import { usageLine } from "./usage.ts";

/** The preview draws its whole page anew on each change, and ten times this freezes the window. */
const MOST_CHARACTERS = 1_000_000;

export function previewer(highlight: Highlight): (chat: Chat) => string {
  const markdown = safeMarkdown(highlight);
  const { escapeHtml } = markdown.utils;
  const text = (plain: string): string => escapeHtml(visible(plain));
  const folded = (kind: string, summary: string, inside: string): string =>
    `<details class="${kind}"><summary>${summary}</summary>${inside}</details>`;

  const proseOf = perBlock((block) => {
    if (block.role === "settings") return { html: `<pre>${text(readProse(block))}</pre>` };
    if (block.role !== "assistant") return { html: markdown.render(readProse(block)) };
    const pieces = readReply(block).pieces.map(({ type, text: words }) =>
      type === "text"
        ? markdown.render(words)
        : words && folded(type, strings.thinking, markdown.render(words)),
    );
    return { html: pieces.join("") };
  });

  function output(result: Block): string {
    const pieces = readResult(result).pieces.map((piece) => {
      if (piece.type === "text") return `<pre>${text(piece.text)}</pre>`;
      const target = escapeHtml(markdown.normalizeLink(piece.target));
      if (!LOCAL.test(target)) return `<pre>${text(piece.target)}</pre>`;
      return `<p>${piece.image ? `<img src="${target}" alt="">` : `<a href="${target}">${text(piece.label)}</a>`}</p>`;
    });
    return pieces.join("");
  }

  function step({ call, result }: { call: Call; result?: Block }): string {
    const fault = result ? readResult(result).isError && strings.failed : strings.noResult;
    const summary = `<b>${text(call.name)}</b> ${text(subjectOf(call)?.text ?? "")}${fault ? ` <em>${fault}</em>` : ""}`;
    const rows = Object.entries(call.malformed === undefined ? call.arguments : { "": call.malformed }).map(
      ([name, value]) =>
        `<dt>${text(name)}</dt><dd>${text(asString(value) ?? JSON.stringify(value, null, 2))}</dd>`,
    );
    return folded("call", summary, `<dl>${rows.join("")}</dl>${result ? output(result) : ""}`);
  }

  function contentOf(turn: Turn): string {
    const { answers, strays } = pairResults(turn);
    const isResult = turn.block.role === "tool_execute";
    const loose = [...(isResult ? [turn.block] : []), ...strays];
    const results = loose.map((result) => folded("call", strings.tool_execute, output(result)));
    return [isResult ? "" : proseOf(turn.block).html, ...answers.map(step), ...results].join("");
  }

  return (chat) => {
    const turns = new Map(turnsOf(chat.blocks).map((turn) => [turn.block, turn]));
    const all = placedBlocks(chat).filter(
      ({ block }) => turns.has(block) || (block.role !== "tool_execute" && !isBlank(block)),
    );
    const leftOut = countLeftOut(chat, all);
    const shown = all.slice(leftOut);
    const sections = shown.map(({ block, first }, index) => {
      const { role } = block;
      const continuesReply = role === "assistant" && shown[index - 1]?.block.role === role;
      const name = strings[role] + (bodyOf(block).note.queued ? ` · ${strings.queued}` : "");
      const usage = usageLine(block);
      const content = contentOf(turns.get(block) ?? { block, results: [] });
      // The preview scrolls with the editor by `code-line`.
      return `<section class="code-line ${role}" data-line="${first}" dir="auto">${continuesReply ? "" : `<header>${name}</header>`}${content}${usage && `<footer>${text(usage)}</footer>`}</section>`;
    });
    const question = missingUserMarker(chat, isPreambleKey)?.from;
    const preamble = chat.head.slice(0, question).trim();
    const head = [
      preamble && `<pre class="preamble">${text(preamble.replaceAll("\r\n", "\n"))}</pre>`,
      question === undefined
        ? ""
        : `<section class="user">${markdown.render(chat.head.slice(question))}</section>`,
      leftOut > 0 ? `<p class="preamble">${strings.onlyLatest}</p>` : "",
    ];
    return `<style>${PREVIEW_STYLE}</style><div class="chatmd">${[...head, ...sections].join("\n")}</div>`;
  };
}

/** How many of the turns end above the chat's last `MOST_CHARACTERS`. */
function countLeftOut({ blocks }: Chat, turns: readonly Placed[]): number {
  let length = 0;
  const crossing = blocks.findLastIndex(({ raw }) => {
    length += raw.length;
    return length > MOST_CHARACTERS;
  });
  return turns.slice(1).filter(({ index }) => index <= crossing).length;
}
