import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Host } from "../../app/host.ts";
import { peekSettings } from "../../app/settings/load.ts";
import { failureOf } from "../../common/failure.ts";
import { secretFile } from "../../storage/secrets.ts";
import { WrongUsage } from "./command.ts";
import { strings } from "./strings.ts";
import { terminalPerson } from "./terminal/person.ts";
import { hasTerminal } from "./terminal/standard-input.ts";

export function terminalLocale(): string {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  // Windows sets none of these. `Intl` is slow to start, so it is asked only there.
  const system = process.platform === "win32" ? Intl.DateTimeFormat().resolvedOptions().locale : "en";
  return LC_ALL || LC_MESSAGES || LANG || system;
}

/** Running a command in a folder is trusting it. Its settings still need consent. */
export function terminalHost(folders: readonly string[] = ["."]): Host {
  const roots = [...new Set(folders.map((folder) => resolve(folder)))];
  for (const root of roots)
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
      throw new WrongUsage(strings.notAFolder(root));
  return {
    roots: () => roots,
    trusted: () => true,
    locale: terminalLocale(),
    secrets: secretFile(),
    person: hasTerminal() ? terminalPerson : undefined,
  };
}

/** For a command that reads no setting itself, but speaks the language that they choose. */
export function localizedHost(folders?: readonly string[]): Host {
  const host = terminalHost(folders);
  peekSettings(host);
  return host;
}

/** For a command that must work even while the settings are broken. */
export function tryChosenLanguage(): void {
  failureOf(localizedHost);
}
