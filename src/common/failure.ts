/** An expected fault, worded for the person who must fix it. Any other error is a bug. */
export class Failure extends Error {}

/** A fault in the settings, the preamble or the command line. The CLI exits with 2. */
export class SettingsFailure extends Failure {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system error code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** What an expected fault says, for a caller that can go on. A bug is thrown on. */
export function failureMessage(error: unknown): string {
  if (error instanceof Failure) return error.message;
  throw error;
}

/** Why `attempt` fails, if it does. */
export function failureOf(attempt: () => unknown): string | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    return failureMessage(error);
  }
}
