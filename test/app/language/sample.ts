import { formatCall } from "../../../src/chat/calls.ts";

export const lines = (count: number, text = "line") =>
  Array.from({ length: count }, (_, index) => `${text} ${index}`).join("\n");

export const call = (name: string, input = {}) => formatCall({ name, arguments: input });

export const result = (text: string) => `# %% tool_execute\n<tool_result>\n${text}\n</tool_result>\n`;

export const EVERYTHING = { first: 0, last: Number.POSITIVE_INFINITY };

/** Gives the text of a line. */
export const lineOf = (text: string) => (line: number) => text.split(/\r\n|\n|\r/)[line];
