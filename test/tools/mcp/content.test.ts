import { expect, test } from "vitest";
import { toolOutput } from "../../../src/tools/mcp/content.ts";

const base64 = (latin1: string) => Buffer.from(latin1, "latin1").toString("base64");
const text = (value) => ({ type: "text", text: value });
const jpeg = base64("\xff\xd8\xff\xe0");
const image = { type: "image", mediaType: "image/jpeg", base64: jpeg };
const notice = (about: string) => text(expect.stringContaining(`[Left out: ${about}`));

test.each([
  ["an image, by its real type", { type: "image", data: jpeg, mimeType: "image/png" }, image],
  [
    "an SVG",
    { type: "image", data: base64("<svg/>"), mimeType: "image/svg+xml" },
    notice("image, image/svg+xml, 6 bytes"),
  ],
  ["audio", { type: "audio", data: base64("RIFF"), mimeType: "audio/wav" }, notice("audio, audio/wav")],
  [
    "a text resource",
    { type: "resource", resource: { uri: "a://b", text: "hi" } },
    text("Resource a://b:\nhi"),
  ],
  ["an image resource", { type: "resource", resource: { uri: "a://b", blob: jpeg } }, image],
  [
    "a text blob",
    { type: "resource", resource: { uri: "a://b", blob: base64("hi"), mimeType: "text/csv" } },
    text("hi"),
  ],
  [
    "another blob",
    { type: "resource", resource: { uri: "a://b", blob: base64("PK") } },
    notice("resource a://b"),
  ],
  [
    "a link",
    { type: "resource_link", uri: "a://b", name: "B", description: "Notes" },
    text("Resource a://b (B: Notes)"),
  ],
])("%s", (_, block, part) => {
  expect(toolOutput({ content: [block] })).toEqual({ content: [part] });
});

test.each([
  ["alone", [], { a: 1 }, ['{"a":1}']],
  ["beside a summary", ["Done"], { status: "Done", id: 7 }, ["Done", '{"status":"Done","id":7}']],
  ["repeated as text", ['{ "b": 2, "a": 1 }'], { a: 1, b: 2 }, ['{ "b": 2, "a": 1 }']],
  ["wrapping the text", ["hi"], { result: "hi" }, ["hi"]],
  ["absent, with no text", [], undefined, ["(no output)"]],
])("structured content %s", (_, given, structuredContent, expected) => {
  expect(toolOutput({ content: given.map(text), structuredContent }).content).toEqual(expected.map(text));
});
