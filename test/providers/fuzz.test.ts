import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WireFault } from "../../src/providers/faults/wire-fault.ts";
import { replyStream } from "../../src/providers/stream.ts";
import { nastyCall, nastyText, SEEDED } from "../chat/arbitraries.ts";
import { calls, frame, reply, says, thinks, uses } from "../support/model-server.ts";
import { anthropicStream, chatStream, responsesStream } from "../support/model-server-streams.ts";
import { bodyOf, chunk, PROTOCOLS, profileOf, requestOf } from "./harness.ts";

const STREAMS = {
  anthropic: anthropicStream,
  "openai-chat": chatStream,
  "openai-responses": responsesStream,
};
const RUNS = { ...SEEDED, numRuns: Math.ceil(SEEDED.numRuns / 8) };

/** What a client makes of these pieces of a response. Anything but a `WireFault` fails the test. */
function read(protocol, pieces: Iterable<string>) {
  const events = [];
  const stream = replyStream({ profile: profileOf(protocol), request: requestOf() }, (event) =>
    events.push(event),
  );
  const joined = (type) => events.map((event) => (event.type === type ? event.text : "")).join("");
  const result = (rest) => ({ events, text: joined("text"), thinking: joined("thinking"), ...rest });
  try {
    for (const piece of pieces) if (stream.feed(piece)) break;
    return result(stream.end("text/event-stream"));
  } catch (error) {
    if (!(error instanceof WireFault)) throw error;
    return result({ fault: error.source, message: error.message });
  }
}

function cutUp(text: string, sizes: number[]) {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.slice(at, at + sizes[pieces.length % sizes.length]));
  return pieces;
}

const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 6 });
const words = nastyText.map((text) => `a${text}z`);
const replies = fc.record({
  thinking: words,
  text: words,
  made: fc.array(nastyCall, { maxLength: 3 }),
  sizes,
});

function stepOf({ thinking, text, made, sizes }) {
  const short = sizes.map((size) => (size % 7) + 1);
  return reply(
    thinks(...cutUp(thinking, short)),
    says(...cutUp(text, short)),
    ...made.map((call) => calls("f", call.arguments)),
    uses({ input: 5, output: 7 }),
  );
}

/** Puts `odd` in place of one of the values in these events. */
function withOddValue(wire: string, pick: number, odd: unknown) {
  const count = wire.match(/"\w+":/g).length;
  let seen = 0;
  return wire.replace(/^data: (\{.*)$/gm, (line, json) => {
    const swap = (key, value) => (key && seen++ === pick % count ? odd : value);
    return json.endsWith("}") ? `data: ${JSON.stringify(JSON.parse(json), swap)}` : line;
  });
}

describe.each(PROTOCOLS)("%s", (protocol) => {
  const body = bodyOf(protocol, { model: "gpt-5" });
  const framesOf = (step) => [...STREAMS[protocol](step, body, {})];
  const wireOf = (step) => framesOf(step).join("");

  test("a reply comes whole, however it is framed and cut", () => {
    const framing = fc.tuple(
      fc.constantFrom("", "\ufeff", ": ping\n\n"),
      fc.constantFrom("\n", "\r\n", "\r"),
    );
    const property = fc.property(replies, framing, (sent, [opening, lineEnd]) => {
      const wire = (opening + wireOf(stepOf(sent))).replaceAll("\n", lineEnd);
      const whole = read(protocol, [wire]);
      expect(whole).toMatchObject({ thinking: sent.thinking, text: sent.text, stop: "done" });
      expect(whole.calls.map((call) => call.argumentsText)).toEqual(
        sent.made.map((call) => JSON.stringify(call.arguments)),
      );
      expect(read(protocol, cutUp(wire, sent.sizes))).toEqual(whole);
    });
    fc.assert(property, RUNS);
  });

  test("a reply that stops anywhere gives a start of its text, and all of its calls or none", () => {
    const property = fc.property(replies, fc.nat(), (sent, at) => {
      const wire = wireOf(stepOf(sent));
      const cut = read(protocol, [wire.slice(0, at % wire.length)]);
      expect(sent.text.startsWith(cut.text)).toBe(true);
      if (cut.fault) expect(cut.fault).toBe("broken");
      else expect([cut.text, cut.calls]).toEqual([sent.text, read(protocol, [wire]).calls]);
    });
    fc.assert(property, RUNS);
  });

  test("damaged bytes give one outcome, however they are cut", () => {
    const damage = fc.constantFrom(
      "",
      "\n",
      "\n\n",
      "\r",
      '"',
      "}",
      "data: [DONE]\n\nerror: x\n",
      "event: error\n",
    );
    const property = fc.property(replies, fc.nat(), fc.nat(30), damage, (sent, place, lost, insert) => {
      const frames = framesOf(stepOf(sent));
      const wire = frames.join("");
      const at = place % 2 ? place % wire.length : frames.slice(0, place % frames.length).join("").length;
      const damaged = wire.slice(0, at) + insert + wire.slice(at + lost);
      expect(read(protocol, cutUp(damaged, sent.sizes))).toEqual(read(protocol, [damaged]));
    });
    fc.assert(property, RUNS);
  });

  test("a value of any other type gives a fault or a sound reply", () => {
    const wire = wireOf(stepOf({ thinking: "Hm", text: "Hi", made: [{ arguments: { a: 1 } }], sizes: [1] }));
    for (const odd of [null, undefined, true, 5, "constructor", [], [null], { toString: 1 }])
      for (let pick = 0; pick < wire.match(/"\w+":/g).length; pick++) {
        const damaged = withOddValue(wire, pick, odd);
        const { events, fault, stop, calls = [] } = read(protocol, [damaged]);
        const texts = [...events, ...calls].flatMap((part) => [
          part.text ?? "",
          part.name ?? "",
          part.argumentsText ?? "",
        ]);
        const counts = events.flatMap(({ usage = {} }) => Object.values(usage));
        const isSound = texts.every((text) => typeof text === "string") && counts.every(Number.isFinite);
        expect([isSound, typeof (fault ?? stop)], damaged).toEqual([true, "string"]);
      }
  });

  test("a line of 5 MB is read", () => {
    const text = "x".repeat(5e6);
    expect(read(protocol, cutUp(wireOf(says(text)), [1000])).text === text).toBe(true);
  });

  test("an event that nests 100,000 deep is damage", () => {
    const deep = `${'{"a":'.repeat(1e5)}1${"}".repeat(1e5)}`;
    expect(read(protocol, [frame(`{"error":${deep}}`)]).fault).toBe("broken");
  });

  test("a reply of more than 1,000 calls runs none", () => {
    const many = (count) => wireOf(reply(...Array.from({ length: count }, (_, n) => calls("f", { n }))));
    expect(read(protocol, [many(1000)]).calls).toHaveLength(1000);
    expect(read(protocol, [many(1001)]).message).toContain("more than 1000 calls");
  });
});

test.each([
  ["one line", "data: ", "x", 64],
  ["a page that is no stream", "<html>", `${"x".repeat(99_999)}\n`, 64],
  ["events", frame({}), `:${"x".repeat(99_998)}\n`, 256],
])("endless %s is refused at its limit", (_, opening, unit, megabytes) => {
  let sent = 0;
  function* endless() {
    yield opening;
    for (const megabyte = unit.repeat(1e6 / unit.length); ++sent; ) yield megabyte;
  }
  expect(read("openai-chat", endless())).toMatchObject({
    fault: "unusable",
    message: expect.stringContaining(`${megabytes} MB`),
  });
  expect(sent).toBe(megabytes);
});

describe("very many small deltas cause no blow-up", () => {
  const COUNT = 60_000;
  const streamOf = (delta, first = {}, last = {}) =>
    [first, ...Array.from({ length: COUNT }, (_, index) => delta(index)), last]
      .map((each) => frame(chunk(each)))
      .concat(frame(chunk({}, "stop")));

  test("blank ones before the first word", () => {
    const blank = " ".repeat(50);
    const { text } = read(
      "openai-chat",
      streamOf(() => ({ content: blank }), {}, { content: "Hi" }),
    );
    expect(text === `${blank.repeat(COUNT)}Hi`).toBe(true);
  });

  test("arguments full of braces, from a server that repeats the name", () => {
    const piece = (words) => ({ tool_calls: [{ index: 0, function: { name: "f", arguments: words } }] });
    const braces = `{${"x".repeat(50)}}`;
    const { calls } = read(
      "openai-chat",
      streamOf(() => piece(braces), piece('{"a":"'), piece('"}')),
    );
    expect(calls.map(({ argumentsText }) => argumentsText.length)).toEqual([braces.length * COUNT + 8]);
  });

  test("reasoning details that each have an index of their own", () => {
    const detail = (index) => ({ type: "reasoning.text", index, text: "a" });
    const three = (at) => ({ reasoning_details: [0, 1, 2].map((offset) => detail(3 * at + offset)) });
    expect(read("openai-chat", streamOf(three)).thinking).toHaveLength(3 * COUNT);
  });
});

test("a byte order mark costs the first event nothing", () => {
  expect(read("openai-chat", ["\ufeff", frame(chunk({ content: "Hi" }, "stop"))]).text).toBe("Hi");
});
