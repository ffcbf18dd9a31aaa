import { Failure } from "../../common/failure.ts";

export function failAfter<T>(ms: number, work: Promise<T>, message: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Failure(message)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Undefined when the work fails, or is not done in time. */
export function waitAtMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return failAfter(ms, work, "").catch(() => undefined);
}

/** Callers that come while `work` is under way share its outcome. */
export function singleFlight<Input extends unknown[], T>(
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
