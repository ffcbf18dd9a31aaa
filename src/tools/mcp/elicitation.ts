import type { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import { memoized } from "../../common/memo.ts";
import { oneAtATime } from "../../common/one-at-a-time.ts";
import type { Person } from "../../common/person.ts";
import { safeUrl } from "../../config/address.ts";
import { plainText } from "../command/clean.ts";
import { askField, DISMISSED } from "./form-field.ts";
import type { Target } from "./server.ts";
import { strings } from "./strings.ts";

/** Calls run side by side, but a person takes one question at a time. */
export const questionQueue = memoized((_: Person) => oneAtATime());

/** A server's question to the person. Nothing is sent or opened without a yes. */
export async function answerElicitation(
  { name, person }: Target,
  request: ElicitRequestParams,
  signal?: AbortSignal,
): Promise<ElicitResult> {
  if (!person) return { action: "decline" };
  return questionQueue(person)(async () => {
    if (signal?.aborted) return { action: "cancel" };
    const message = plainText(request.message);
    if (request.mode === "url") return offerPage(person, name, message, request.url);
    if (!(await person.confirm(strings.answerServer(name), message))) return { action: "decline" };
    const { properties, required = [] } = request.requestedSchema;
    const content: NonNullable<ElicitResult["content"]> = {};
    for (const [key, field] of Object.entries(properties)) {
      const value = signal?.aborted ? DISMISSED : await askField(person, key, field, required.includes(key));
      if (value === DISMISSED) return { action: "cancel" };
      if (value !== undefined) content[key] = value;
    }
    return { action: "accept", content };
  });
}

async function offerPage(
  person: Person,
  server: string,
  message: string,
  address: string,
): Promise<ElicitResult> {
  const url = safeUrl(address, server);
  if (!(await person.confirm(strings.openPage(server, url.host), `${message}\n${url.href}`))) {
    return { action: "decline" };
  }
  await person.openUrl(url.href);
  return { action: "accept" };
}
