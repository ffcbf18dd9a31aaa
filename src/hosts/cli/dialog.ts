import type { Host } from "../../app/host.ts";
import type { DialogResult } from "../../app/setup/dialogs/dialog.ts";
import { configFilePath } from "../../storage/folders.ts";
import { EXIT, WrongUsage } from "./command.ts";
import { strings } from "./strings.ts";
import { tell } from "./terminal/output.ts";

export type Dialog = (host: Host) => DialogResult;

export async function runInTerminal(host: Host, dialog: Dialog): Promise<number> {
  if (!host.person) throw new WrongUsage(strings.needsTerminal(configFilePath()));
  return reportDialog(await dialog(host));
}

export function reportDialog(message: string | undefined): number {
  if (message === undefined) return EXIT.cancelled;
  tell(message);
  return EXIT.done;
}
