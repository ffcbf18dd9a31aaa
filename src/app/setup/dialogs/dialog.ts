import { failureMessage, SettingsFailure } from "../../../common/failure.ts";
import type { Choice, InputOptions, Person } from "../../../common/person.ts";
import type { Settings } from "../../../config/settings.ts";
import type { Host } from "../../host.ts";
import { loadSettings } from "../../settings/load.ts";
import { strings } from "../strings.ts";

/** What to tell the person. Undefined when they backed out. An expected fault is a `Failure`. */
export type DialogResult = Promise<string | undefined>;

class Dismissed extends Error {}

/** Runs a series of questions, which ends quietly when one is dismissed. */
export async function runDialog(
  host: Host,
  steps: (ask: Questions, settings: Settings) => DialogResult,
): DialogResult {
  const settings = await loadSettings(host);
  try {
    return await steps(questionsTo(host), settings);
  } catch (error) {
    if (error instanceof Dismissed) return undefined;
    throw error;
  }
}

export interface Questions {
  choose<T extends Choice>(question: string, choices: readonly T[]): Promise<T>;
  /** Asks again, with the reason, until `read` takes the trimmed answer without a `Failure`. */
  input<T>(question: string, read: (answer: string) => T, options?: InputOptions): Promise<T>;
}

function questionsTo(host: Host): Questions {
  const person = (): Person => {
    if (host.person) return host.person;
    throw new SettingsFailure(strings.nobodyToAsk);
  };
  const ask: Questions = {
    choose: async (question, choices) =>
      unlessDismissed(choices[unlessDismissed(await person().choose(question, choices))]),
    input: async (question, read, options) => {
      const answer = unlessDismissed(await person().input(question, options)).trim();
      try {
        return read(answer);
      } catch (error) {
        return ask.input(failureMessage(error), read, options);
      }
    },
  };
  return ask;
}

function unlessDismissed<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Dismissed();
  return answer;
}
