import { batch, computed, type Signal, signal } from "@preact/signals";
import { messageOf } from "../../common/failure.ts";
import type { Requests, State, ToExtension, ToPage } from "./protocol.ts";

type Answer<Name extends keyof Requests> = Promise<ReturnType<Requests[Name]>>;

const extension = acquireVsCodeApi();
const unanswered = new Map<number, PromiseWithResolvers<unknown>>();
const slots = new Map<string, Signal<unknown>>();
let lastId = 0;

/** What the extension has pushed. A component that reads a key is drawn again when that key changes. */
export const state = new Proxy({} as Partial<State>, { get: (_, key: string) => slot(key).value });

/** Shown above the page until it is dismissed, or what it was about is no longer in sight or at fault. */
export const failure = signal<string>();

/** Rejects with a message that is fit to show. */
export function request<Name extends keyof Requests>(
  name: Name,
  ...values: Parameters<Requests[Name]>
): Answer<Name> {
  const answer = Promise.withResolvers<unknown>();
  unanswered.set(++lastId, answer);
  // JSON would turn a trailing `undefined` into `null`.
  const given = values.slice(0, values.findLastIndex((value) => value !== undefined) + 1);
  extension.postMessage({ id: lastId, name, values: given } satisfies ToExtension);
  return answer.promise as Answer<Name>;
}

/** A request whose answer does not matter. If it fails, the panel says so. */
export function act<Name extends keyof Requests>(name: Name, ...values: Parameters<Requests[Name]>): void {
  request(name, ...values).catch(showFailure);
}

export function showFailure(error: unknown): void {
  failure.value = messageOf(error);
}

export function connect(): void {
  const dismiss = (): void => {
    failure.value = undefined;
  };
  computed(() => `${state.page} ${state.opened?.path}`).subscribe(dismiss);
  computed(() => state.heading?.problem).subscribe((problem) => problem || dismiss());
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => receive(data));
  act("ready");
}

function receive(message: ToPage): void {
  if (message.type === "state") {
    batch(() => {
      for (const [key, value] of Object.entries(message.state)) slot(key).value = value;
    });
    return;
  }
  const answer = unanswered.get(message.id);
  unanswered.delete(message.id);
  if (message.type === "answer") answer?.resolve(message.value);
  else answer?.reject(new Error(message.message));
}

function slot(key: string): Signal<unknown> {
  const found = slots.get(key) ?? signal();
  slots.set(key, found);
  return found;
}
