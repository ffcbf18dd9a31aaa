/** The wait before retry number `attempt`, from 1. Jitter keeps many clients from returning at once. */
export function backoffMs(attempt: number): number {
  return Math.round(Math.min(500 * 2 ** (attempt - 1), 8000) * (1 - Math.random() / 4));
}
