import { Failure } from "../../common/failure.ts";
import type { Person } from "../../common/person.ts";

/** Stops waiting when the signal fires. The work itself goes on, for whoever else awaits it. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export function failAfter<T>(ms: number, work: Promise<T>, message: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Failure(message)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Undefined when the work fails, or is not done in time. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return failAfter(ms, work, "").catch(() => undefined);
}

/** Callers that come while `work` is under way share its outcome. */
export function shared<Input extends unknown[], T>(
  work: (...input: Input) => Promise<T>,
): (...input: Input) => Promise<T> {
  let underWay: Promise<T> | undefined;
  return (...input) => {
    underWay ??= work(...input).finally(() => {
      underWay = undefined;
    });
    return underWay;
  };
}

/** The longest delay that a timer takes, about 25 days. */
export const UNTIL_CANCELLED = 2 ** 31 - 1;

const queues = new WeakMap<Person, Promise<unknown>>();

/** Calls run side by side, but a person takes one question at a time. */
export function inTurn<T>(person: Person, ask: () => Promise<T>): Promise<T> {
  const answer = (queues.get(person) ?? Promise.resolve()).then(ask, ask);
  queues.set(person, answer);
  return answer;
}
