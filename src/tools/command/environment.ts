import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute } from "node:path";
import { scrubEnvironment } from "../../policy/environment.ts";
import { ripgrepPath } from "../ripgrep.ts";
import { servesAsTmpdir } from "../sandbox/tmpdir.ts";

const PAGERS = ["PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER", "BAT_PAGER"];

/** Nobody is there to press a key, so whatever would ask takes its default or fails at once. */
const UNATTENDED: Readonly<Record<string, string>> = {
  ...Object.fromEntries(PAGERS.map((name) => [name, "cat"])),
  EDITOR: "false",
  VISUAL: "false",
  // An editor that succeeds keeps the prepared message, so a merge or a rebase goes on.
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
  TERM: "dumb",
  NO_COLOR: "1",
  // The sandbox's failures are recognised by their English messages. The locale's other parts stay.
  LANGUAGE: "en",
  // Python holds back what it prints to a pipe, and a server would seem silent.
  PYTHONUNBUFFERED: "1",
  PYTHONIOENCODING: "utf-8",
};

export function commandEnvironment(tempFolder: string): Record<string, string> {
  // The first is set in VS Code's extension host, and would turn a project's own Electron into Node.
  const { ELECTRON_RUN_AS_NODE, FORCE_COLOR, ...inherited } = scrubEnvironment(process.env);
  const TMPDIR = servesAsTmpdir(tempFolder) ? tempFolder : tmpdir();
  return { ...inherited, ...withRipgrep(inherited), ...UNATTENDED, TMPDIR };
}

/** Models take `rg` for granted. The user's own comes first. */
function withRipgrep(env: Readonly<Record<string, string>>): Record<string, string> {
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH");
  const bundled = ripgrepPath();
  return name && isAbsolute(bundled) ? { [name]: env[name] + delimiter + dirname(bundled) } : {};
}
