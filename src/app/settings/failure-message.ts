import { Failure } from "../../common/failure.ts";

/** What an expected fault says, for a caller that can go on. A bug is thrown on. */
export function failureMessage(error: unknown): string {
  if (error instanceof Failure) return error.message;
  throw error;
}
