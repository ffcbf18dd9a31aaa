import fc from "fast-check";
import { expect, test } from "vitest";
import { reopenReply, userBlock } from "../../src/chat/blocks.ts";
import { bodyOf } from "../../src/chat/body.ts";
import { callFromJson } from "../../src/chat/calls.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { findLinks } from "../../src/chat/links.ts";
import { formatNote, splitNotes } from "../../src/chat/notes.ts";
import { parseChat, reparse, sliceChat } from "../../src/chat/parse.ts";
import { readReply } from "../../src/chat/reply.ts";
import { ReplyFormatter } from "../../src/chat/reply-formatter.ts";
import { formatResult, readResult } from "../../src/chat/results.ts";
import { showBlock } from "../../src/chat/show.ts";
import { editSeed, nastyCall, nastyText, nastyWords, randomEdit, SEEDED } from "./arbitraries.ts";

/** The one block in `text`, after a trip through UTF-8 and an editor's line ends. */
function stored(text: string, lineEnd = "\n") {
  const saved = Buffer.from(`${text}\n# %% user\n`)
    .toString()
    .replace(/\r\n|\r|\n/g, lineEnd);
  const { blocks } = parseChat(saved);
  expect(blocks).toHaveLength(2);
  return blocks[0];
}

function stream(formatter, kind, text, size) {
  let written = "";
  for (let at = 0; at < text.length; at += size) written += formatter.add(kind, text.slice(at, at + size));
  return written;
}

const lineEnd = fc.constantFrom("\n", "\r\n");
const chunkSize = fc.constantFrom(1, 2, 3, 7, 1000);

test("a message comes back exactly and links nothing", () => {
  fc.assert(
    fc.property(nastyWords, lineEnd, (text, eol) => {
      const block = stored(userBlock(text), eol);
      expect(showBlock(block).text).toBe(text);
      expect(findLinks(bodyOf(block).text)).toEqual([]);
    }),
    SEEDED,
  );
});

test("a reply comes back exactly, however it was cut into deltas", () => {
  const reply = fc.record({
    thinking: fc.option(nastyWords),
    signed: fc.boolean(),
    text: fc.option(nastyWords),
    calls: fc.array(nastyCall, { maxLength: 2 }),
  });
  fc.assert(
    fc.property(reply, chunkSize, lineEnd, ({ thinking, signed, text, calls }, size, eol) => {
      const formatter = new ReplyFormatter();
      const signature = signed ? { model: "vendor/model:8b", key: "0123abcd" } : undefined;
      const body =
        stream(formatter, "thinking", thinking ?? "", size) +
        (signature ? formatter.sign(signature) : "") +
        stream(formatter, "text", text ?? "", size) +
        formatter.end(calls, { model: "m" });
      const block = stored(`# %% assistant\n${body}`, eol);
      expect(readReply(block).pieces).toEqual([
        ...(thinking || signature ? [{ type: "thinking", text: thinking ?? "", signed: signature }] : []),
        ...(text ? [{ type: "text", text }] : []),
      ]);
      expect(showBlock(block).calls).toEqual(calls);
      expect(bodyOf(block).note.stop).toBeUndefined();
    }),
    SEEDED,
  );
});

test("a reply that goes on in place never forms a marker, call or note at the seam", () => {
  fc.assert(
    fc.property(nastyWords, nastyText, chunkSize, (first, second, size) => {
      const before = new ReplyFormatter();
      const cut = `# %% assistant\n${before.add("text", first)}${before.end([], { model: "m" })}\n# %% user\n`;
      const chat = parseChat(cut);
      const reopened = applyEdit(cut, reopenReply(chat, 0, chat.blocks[0]));
      const formatter = new ReplyFormatter(
        bodyOf(parseChat(reopened).blocks[0]).text,
        bodyOf(chat.blocks[0]).exact,
      );
      const block = stored(
        reopened + stream(formatter, "text", second, size) + formatter.end([], { model: "m" }),
      );
      // A line end that opens a reply is stored as a reference, so no line starts after it.
      const endsInMarker = /^(# %%+ (user|assistant|tool_execute)|## %%+ (thinking|text))[ \t\u00a0]*$/i.test(
        first.replace(/^\n/, ".").split("\n").at(-1),
      );
      const text = endsInMarker ? [first, second].filter((part) => part.trim()).join("\n\n") : first + second;
      expect(showBlock(block)).toEqual({ role: "assistant", text, calls: [] });
    }),
    SEEDED,
  );
});

test("trimming the lines of a file changes no argument", () => {
  fc.assert(
    fc.property(nastyCall, (call) => {
      const text = `# %% assistant\n${new ReplyFormatter().end([call], {})}`;
      expect(showBlock(stored(text.replace(/[ \t]+$/gm, ""))).calls).toEqual([call]);
    }),
    SEEDED,
  );
});

test("arguments that are not JSON are kept, and marked", () => {
  const call = callFromJson("run_command", '{"command":"echo <hi>\n</cmd:tool_call>');
  const block = stored(`# %% assistant\n${new ReplyFormatter().end([call], {})}`);
  expect(readReply(block).calls).toEqual([{ name: "run_command", arguments: {}, malformed: call.malformed }]);
});

test("a result comes back exactly, with only the links that the product made", () => {
  const image = { type: "link", label: "image 1", target: "cmdassets/a (1).png", image: true };
  fc.assert(
    fc.property(nastyWords, fc.boolean(), fc.boolean(), lineEnd, (text, isError, withImage, eol) => {
      const result = { pieces: [{ type: "text", text }, ...(withImage ? [image] : [])], isError };
      expect(readResult(stored(`# %% tool_execute\n${formatResult(result, { ms: 1 })}`, eol))).toEqual(
        result,
      );
    }),
    SEEDED,
  );
});

test("a note's values come back exactly, on one line that they cannot end", () => {
  fc.assert(
    fc.property(nastyText, fc.array(nastyText), fc.nat(), (rule, files, ms) => {
      const line = formatNote({ rule, files, ms });
      expect(line.indexOf("-->")).toBe(line.length - 3);
      expect(splitNotes(`text\n${line}\n`)).toMatchObject({
        above: "text",
        below: "\n",
        note: { rule, files, ms },
      });
    }),
    SEEDED,
  );
});

test("parsing loses no character, and a reparse equals a fresh parse", () => {
  const chatText = fc.array(nastyText, { maxLength: 5 }).map((bodies) => bodies.join("\n# %% user\n"));
  fc.assert(
    fc.property(chatText, editSeed, (text, seed) => {
      const chat = parseChat(text);
      const edit = randomEdit(text, seed);
      expect(chat.head + chat.blocks.map((block) => block.raw).join("")).toBe(text);
      expect(sliceChat(chat, edit.from, edit.to)).toBe(text.slice(edit.from, edit.to));
      expect(reparse(chat, edit)).toEqual(parseChat(applyEdit(text, edit)));
    }),
    SEEDED,
  );
});
