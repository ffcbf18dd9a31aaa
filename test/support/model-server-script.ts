type Finish = "done" | "length" | "refusal" | "pause";

/** `input` includes the cached tokens, and `output` the reasoning. */
interface ScriptedUsage {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
  reasoning?: number;
}

/** What breaks the flow of a stream. */
export type Break = { type: "pause"; until: Promise<unknown> | (() => unknown) } | { type: "cut" };

export type Beat =
  | { type: "thinking" | "text"; delta: string }
  | { type: "call"; name: string; argumentsText: string }
  | { type: "finish"; finish: Finish }
  | { type: "usage"; usage: ScriptedUsage }
  | { type: "head"; status: number; headers: Record<string, string> }
  | { type: "raw"; bytes: string | Buffer }
  | Break;

/** One reply, in no protocol's dialect. */
export type Step = Beat[];

/** Joins pieces into one reply: `reply(thinks("Hm"), says("Reading."), calls("read_file", { path }))`. */
export const reply = (...pieces: Step[]): Step => pieces.flat();

/** Each argument is one delta. */
export const says = (...deltas: string[]): Step => deltas.map((delta) => ({ type: "text", delta }));

export const thinks = (...deltas: string[]): Step => deltas.map((delta) => ({ type: "thinking", delta }));

/** A string is sent as the arguments' text, even if it is not JSON. */
export const calls = (name: string, input: object | string = {}): Step => [
  { type: "call", name, argumentsText: typeof input === "string" ? input : JSON.stringify(input) },
];

export const finishes = (finish: Finish): Step => [{ type: "finish", finish }];

export const uses = (usage: ScriptedUsage): Step => [{ type: "usage", usage }];

/** Holds the stream until the promise settles. A function is called once all before it has been sent. */
export const pause = (until: Promise<unknown> | (() => unknown)): Step => [{ type: "pause", until }];

/** Holds the stream until the client leaves. */
export const hangs = (): Step => pause(new Promise(() => {}));

/** Drops the connection. */
export const cut = (): Step => [{ type: "cut" }];

/** The reply is these bytes and nothing else. Each chunk is written by itself. */
export const raw = (...chunks: (string | Buffer)[]): Step => chunks.map((bytes) => ({ type: "raw", bytes }));

/** The reply is these server-sent events and nothing else. */
export const events = (...data: (object | string)[]): Step => raw(...data.map((item) => frame(item)));

export const responds = (
  status: number,
  body: object | string,
  headers: Record<string, string> = {},
): Step => [
  { type: "head", status, headers: { "content-type": "application/json", ...headers } },
  ...raw(typeof body === "string" ? body : JSON.stringify(body)),
];

export const httpError = (status: number, message: string, headers: Record<string, string> = {}): Step =>
  responds(status, { error: { message } }, headers);

export function frame(data: object | string): string {
  if (typeof data === "string") return `data: ${data}\n\n`;
  return `${"type" in data ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}
