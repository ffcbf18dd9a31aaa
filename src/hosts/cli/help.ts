import { peekSettings } from "../../app/settings/load.ts";
import { Failure } from "../../common/failure.ts";
import { EXIT } from "./command.ts";
import { help } from "./help-text.ts";
import { terminalHost } from "./host.ts";
import { print } from "./output.ts";

export function showHelp(topic: keyof typeof help | undefined): number {
  try {
    // For the language that they choose.
    peekSettings(terminalHost());
  } catch (error) {
    // Someone whose settings are broken needs help most.
    if (!(error instanceof Failure)) throw error;
  }
  print(`${help[topic ?? "overview"]}\n`);
  return EXIT.done;
}
